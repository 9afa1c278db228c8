// Programs from conda-forge, kept in the user's cache folder.
import os from 'node:os';
import path from 'node:path';
import { attempt, which } from './shell.mjs';

/**
 * The folder of one installation.
 * @param {string} name
 */
export function prefix(name) {
  return path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'shaderscope', name);
}

/**
 * The folder that has, or will have, the programs of one installation.
 * @param {string} name
 */
export const condaPrograms = (name) => path.join(prefix(name), 'bin');

/**
 * Does nothing where `micromamba` is missing.
 * @param {string} name
 * @param {string[]} packages
 */
export function condaInstall(name, packages) {
  if (!which('micromamba')) return;
  attempt(['micromamba', 'create', '-y', '-q', '-p', prefix(name), '-c', 'conda-forge', ...packages]);
}
