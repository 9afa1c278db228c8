// Finds or installs glslang, SPIRV-Tools and Slang, which tests check our output with.
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { condaInstall, condaPrograms, prefix } from './conda.mjs';
import { attempt, fail, which } from './shell.mjs';

const FROM_CONDA = ['glslang', 'spirv-val', 'spirv-as', 'spirv-dis'];
const SLANG_PROGRAMS = path.join(prefix('slang'), 'slangtorch/bin');

/** Slang's makers ship its compiler in a Python package. */
function installSlang() {
  const pip = ['python3', '-m', 'pip', 'install', '--quiet', '--no-deps', '--target', prefix('slang')];
  if (which('python3') && attempt([...pip, 'slangtorch==1.3.22'])) {
    chmodSync(path.join(SLANG_PROGRAMS, 'slangc'), 0o755);
  }
}

/** Puts them on this process's PATH. */
export function requireOracles() {
  process.env.PATH = [process.env.PATH, condaPrograms('oracles'), SLANG_PROGRAMS].join(path.delimiter);
  if (!FROM_CONDA.every(which)) condaInstall('oracles', ['glslang', 'spirv-tools']);
  if (!which('slangc')) installSlang();
  const missing = [...FROM_CONDA, 'slangc'].filter((name) => !which(name));
  if (missing.length === 0) return;
  fail(`The tests need ${missing.join(', ')} on PATH. Install the Vulkan SDK, or put micromamba and Python's pip
on PATH and they are installed for you. Debian's glslang and SPIRV-Tools are too old.`);
}
