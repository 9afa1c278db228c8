// A user's own folder, outside the checkout, and the commands that they run in it.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { root } from '../../scripts/shell.mjs';

/** What is installed from it is the last commit. */
export const REPOSITORY = pathToFileURL(path.resolve(root)).href;

/** Without what `npm run` adds, which would lead back to the checkout. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|INIT_CWD)/.test(name)),
  ),
  PATH: process.env.PATH?.split(path.delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(path.delimiter),
};

export function run(cwd: string, program: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw error ?? new Error(`Failed: ${program} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

export class Folder {
  readonly path = realpathSync(mkdtempSync(path.join(tmpdir(), 'shaderscope-')));
  readonly #servers: ChildProcess[] = [];

  /** It starts with the files of `app`, and nothing installed. */
  constructor() {
    cpSync(path.join(import.meta.dirname, 'app'), this.path, { recursive: true });
  }

  run(program: string, ...args: string[]): string {
    return run(this.path, program, ...args);
  }

  read(file: string): Buffer {
    return readFileSync(path.join(this.path, file));
  }

  write(file: string, text: string): void {
    writeFileSync(path.join(this.path, file), text);
  }

  /** Starts a server with `npx`, and gives the address that it prints. */
  serve(...args: string[]): Promise<string> {
    // In a process group of its own, because npx does not pass a signal on.
    const server = spawn('npx', ['--no', '--', ...args], {
      cwd: this.path,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.#servers.push(server);
    return new Promise((resolve, reject) => {
      server.on('exit', () => reject(new Error(`${args.join(' ')} has ended`)));
      server.stdout.on('data', (bytes: Buffer) => {
        const [address] = /http:\S+/.exec(stripVTControlCharacters(String(bytes))) ?? [];
        if (address) resolve(address);
      });
    });
  }

  stopServers(): void {
    for (const { pid, exitCode } of this.#servers.splice(0)) if (pid && exitCode === null) process.kill(-pid);
  }

  remove(): void {
    rmSync(this.path, { recursive: true, maxRetries: 3 });
  }
}
