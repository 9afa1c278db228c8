// npm runs this on every install. Only an install from a git address, which starts in another folder, needs a build.
import path from 'node:path';
import { root, run } from './shell.mjs';

const isForAnotherProject = path.relative(root, process.env.INIT_CWD ?? root).startsWith('..');
if (isForAnotherProject) run([process.execPath, 'scripts/tasks.mjs', 'build']);
