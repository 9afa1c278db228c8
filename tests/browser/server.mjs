// Serves the built site from a sub-path, as a static host would, with the test pages beside it.
import { createReadStream, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';

const FOLDERS = {
  '/some/path/': 'target/site',
  '/pages/': 'tests/browser/pages',
  '/reveal/': 'node_modules/reveal.js/dist',
};
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

createServer((request, response) => {
  const address = new URL(request.url, 'http://host').pathname.replace(/\/$/, '/index.html');
  const prefix = Object.keys(FOLDERS).find((prefix) => address.startsWith(prefix));
  const file = prefix && path.join(FOLDERS[prefix], address.slice(prefix.length));
  if (!file || !existsSync(file)) return response.writeHead(404).end();
  const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
  createReadStream(file).pipe(
    response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*' }),
  );
}).listen(Number(process.argv[2]), '127.0.0.1');
