// Running other programs, from the project's root.
import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** @typedef {{ env?: NodeJS.ProcessEnv, timeout?: number }} Options */

/**
 * Ends the script with a message that says what to do.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * Runs a program in view of the user, and says whether it succeeded.
 * @param {string[]} command
 * @param {Options} [options]
 */
export function attempt([program = '', ...args], options = {}) {
  console.log(`> ${[path.basename(program), ...args].join(' ')}`);
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

/**
 * Runs a program that must succeed.
 * @param {string[]} command
 * @param {Options} [options]
 */
export function run(command, options) {
  if (!attempt(command, options)) fail(`Failed: ${command.join(' ')}`);
}

/**
 * What a program prints, or nothing where it is missing or fails.
 * @param {string[]} command
 * @param {Options} [options]
 */
export function output([program = '', ...args], options = {}) {
  const result = spawnSync(program, args, { cwd: root, encoding: 'utf8', ...options });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * The full path of a program on PATH.
 * @param {string} name
 */
export function which(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.map((folder) => path.join(folder, file)).find(isExecutable);
}

/** @param {string} file */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** @param {string[]} args */
export function npm(...args) {
  const script = process.env.npm_execpath;
  return script ? [process.execPath, script, ...args] : ['npm', ...args];
}

/** @param {string[]} args a program from node_modules, and its arguments */
export const tool = (...args) => npm('exec', '--no', '--', ...args);
