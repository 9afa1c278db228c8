// Finds or installs glslang and SPIRV-Tools, which tests check our output with.
import path from 'node:path';
import { condaInstall, condaPrograms } from './conda.mjs';
import { fail, which } from './shell.mjs';

const PROGRAMS = ['glslang', 'spirv-val', 'spirv-as', 'spirv-dis'];

/** Puts them on this process's PATH. */
export function requireOracles() {
  process.env.PATH += path.delimiter + condaPrograms('oracles');
  if (!PROGRAMS.every(which)) condaInstall('oracles', ['glslang', 'spirv-tools']);
  const missing = PROGRAMS.filter((name) => !which(name));
  if (missing.length === 0) return;
  fail(`The tests need ${missing.join(', ')} on PATH. Install the Vulkan SDK, or put micromamba on PATH and
they are installed for you. Debian's glslang and SPIRV-Tools are too old.`);
}
