// Finds or installs glslang, SPIRV-Tools, Slang and Neovim, which tests check our output with.
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { condaInstall, condaPrograms, prefix } from './conda.mjs';
import { attempt, fail, output, which } from './shell.mjs';

const FROM_CONDA = ['glslang', 'spirv-val', 'spirv-as', 'spirv-dis'];
const SLANG_PROGRAMS = path.join(prefix('slang'), 'slangtorch/bin');

/** Slang's makers ship its compiler in a Python package. */
function installSlang() {
  const pip = ['python3', '-m', 'pip', 'install', '--quiet', '--no-deps', '--target', prefix('slang')];
  if (which('python3') && attempt([...pip, 'slangtorch==1.3.22'])) {
    chmodSync(path.join(SLANG_PROGRAMS, 'slangc'), 0o755);
  }
}

/** The language server's set-up lines need 0.11, which is newer than many systems have. */
function requireNeovim() {
  const isThere = () => /^NVIM v(0\.1[1-9]|0\.[2-9]\d|[1-9])/.test(output(['nvim', '--version']) ?? '');
  process.env.PATH = [condaPrograms('neovim'), process.env.PATH].join(path.delimiter);
  if (!isThere()) condaInstall('neovim', ['nvim']);
  if (!isThere()) fail('The tests need Neovim 0.11 or later on PATH, or micromamba to install it.');
}

/** Puts them on this process's PATH. */
export function requireOracles() {
  process.env.PATH = [process.env.PATH, condaPrograms('oracles'), SLANG_PROGRAMS].join(path.delimiter);
  if (!FROM_CONDA.every(which)) condaInstall('oracles', ['glslang', 'spirv-tools']);
  if (!which('slangc')) installSlang();
  requireNeovim();
  const missing = [...FROM_CONDA, 'slangc'].filter((name) => !which(name));
  if (missing.length === 0) return;
  fail(`The tests need ${missing.join(', ')} on PATH. Install the Vulkan SDK, or put micromamba and Python's pip
on PATH and they are installed for you. Debian's glslang and SPIRV-Tools are too old.`);
}
