// What a user waits for after a key: from an edit of the largest shader to the language server's completions.
import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { COMPILER, quantile, rounded } from './support.mjs';

const ROUNDS = 40;

/** Just enough of a client: the protocol is JSON-RPC, with each message after its length. */
function startServer() {
  const server = spawn(COMPILER, ['lsp'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const output = server.stdout[Symbol.asyncIterator]();
  let unread = Buffer.alloc(0);
  let latestId = 0;

  async function receive() {
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString('latin1', 0, 64));
      const end = header ? header[0].length + Number(header[1]) : Number.POSITIVE_INFINITY;
      if (header && unread.length >= end) {
        const message = JSON.parse(unread.toString('utf8', header[0].length, end));
        unread = unread.subarray(end);
        return message;
      }
      const { value, done } = await output.next();
      if (done) throw new Error('The language server has stopped.');
      unread = Buffer.concat([unread, value]);
    }
  }

  /** @type {(method: string, params?: object, id?: number) => void} */
  const tell = (method, params, id) => {
    const text = JSON.stringify({ jsonrpc: '2.0', id, method, params });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  };
  /** @type {(method: string, params?: object) => Promise<unknown[]>} */
  const ask = async (method, params) => {
    tell(method, params, ++latestId);
    for (;;) {
      const { id, result, error } = await receive();
      if (error) throw new Error(error.message);
      if (id === latestId) return result;
    }
  };
  return { tell, ask };
}

/** @param {import('./support.mjs').Shader[]} shaders */
export async function completion(shaders) {
  const [largest] = shaders.toSorted((a, b) => b.source.length - a.source.length);
  if (!largest) return;
  const uri = pathToFileURL(largest.file).href;
  const { tell, ask } = startServer();
  await ask('initialize', { capabilities: {} });
  tell('initialized', {});
  tell('textDocument/didOpen', {
    textDocument: { uri, languageId: 'glsl', version: 0, text: largest.source },
  });

  // The typing is at the end of the last function, where the most names are in scope.
  const cut = largest.source.lastIndexOf('}');
  const [head, tail] = [largest.source.slice(0, cut), largest.source.slice(cut)];
  const position = { line: head.split('\n').length, character: 1 };
  const rows = [];
  for (const [state, typed] of Object.entries({ 'half written': 's', valid: 'sin(1.0);' })) {
    /** @type {number[]} */
    const times = [];
    let names = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const text = `${head}\n${typed} // ${round}\n${tail}`;
      const start = performance.now();
      const version = rows.length * ROUNDS + round + 1;
      tell('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [{ text }] });
      names = (await ask('textDocument/completion', { textDocument: { uri }, position })).length;
      times.push(performance.now() - start);
    }
    const [median, p95] = [0.5, 0.95].map((share) => rounded(quantile(times, share)));
    rows.push({ shader: largest.name, 'the line is': state, names, 'median ms': median, 'p95 ms': p95 });
  }
  console.table(rows);
  await ask('shutdown');
  tell('exit');
}
