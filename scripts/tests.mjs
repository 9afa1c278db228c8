// The linters and the three kinds of test, as `npm test` and `npm run check` run them.
import { findChromium } from './chromium.mjs';
import { requireFirefox } from './firefox.mjs';
import { requireOracles } from './oracles.mjs';
import { attempt, fail, output, run, tool } from './shell.mjs';
import { buildWasm } from './wasm.mjs';

const KINDS = ['rust', 'unit', 'browser'];
const RUST_TESTS = ['cargo', 'test', '--workspace'];

export function requireChromium() {
  if (!findChromium() && !attempt(tool('playwright', 'install', 'chromium'))) {
    fail('The tests need Chromium. Install it, or set CHROMIUM to the path of its program.');
  }
}

function lint() {
  if (!output(['cargo', 'fmt', '--version']) || !output(['cargo', 'clippy', '--version'])) {
    fail('The tests need Rust with rustfmt and clippy: rustup component add rustfmt clippy');
  }
  run(['cargo', 'fmt', '--all', '--check']);
  run(['cargo', 'fmt', '--check', '--manifest-path', 'tests/bevy/Cargo.toml']);
  run(tool('biome', 'check', '--error-on-warnings'));
  run(['cargo', 'clippy', '--workspace', '--all-targets', '--', '-D', 'warnings']);
}

/** What both `npm run check` and a whole `npm test` start with. It leaves the wasm built. */
function lintAndTestRust() {
  requireOracles();
  lint();
  run(RUST_TESTS);
  // The types of the wasm's exports are generated with it, so `tsc` has to come after.
  buildWasm('quick');
  run(tool('tsc'));
}

/** Leaves out the fuzzing in tests/hostile, and the browser tests that are not tagged `@smoke`. */
export function check() {
  requireChromium();
  lintAndTestRust();
  run(tool('vitest', 'run', 'web/'));
  run(tool('playwright', 'test', '--project', 'webgpu', '--grep', '@smoke'));
}

function testEverything() {
  requireChromium();
  requireFirefox();
  lintAndTestRust();
  run(tool('vitest', 'run'));
  run(tool('playwright', 'test'));
}

/** @param {string} text */
const asPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/**
 * Runs the tests whose name, with its modules, has `filter` in it, and says whether there were any.
 * @param {string} filter
 */
function testRust(filter) {
  run([...RUST_TESTS, '--', filter]);
  return /: test$/m.test(output([...RUST_TESTS, '--', '--list', filter]) ?? '');
}

/**
 * Runs the files whose path has `filter` in it, or else the tests whose title has. Says whether there were any.
 * @param {string} filter
 */
function testUnits(filter) {
  const isInPath = Boolean(output(tool('vitest', 'list', filter, '--filesOnly')));
  const choice = isInPath ? [filter] : ['--testNamePattern', asPattern(filter)];
  // A list that fails, as for a syntax error, is no sign that nothing matches: the run then shows the error.
  if (!isInPath && output(tool('vitest', 'list', ...choice)) === '') return false;
  run(tool('vitest', 'run', ...choice));
  return true;
}

/**
 * Runs the tests whose project, file name or title has `filter` in it, and says whether there were any.
 * @param {string} filter
 */
function testInBrowsers(filter) {
  const command = tool('playwright', 'test', '--grep', asPattern(filter));
  const listed = output([...command, '--list', '--pass-with-no-tests']);
  if (listed?.includes('Total: 0 tests')) return false;
  requireChromium();
  if (listed?.includes('[firefox')) requireFirefox();
  run(command);
  return true;
}

/**
 * With no arguments, runs every linter and test. Otherwise the first may name one kind of test, and the rest
 * are the text that a test's name must have.
 * @param {string[]} args
 */
export function test(args) {
  const [first, ...rest] = args;
  if (first === undefined) {
    testEverything();
    return;
  }
  const kinds = KINDS.includes(first) ? [first] : KINDS;
  const filter = (KINDS.includes(first) ? rest : args).join(' ');
  if (filter.startsWith('-')) fail(`Usage: npm test -- [${KINDS.join('|')}] [TEXT]`);

  requireOracles();
  let hasMatch = false;
  if (kinds.includes('rust') && testRust(filter)) hasMatch = true;
  if (first !== 'rust') buildWasm('quick');
  if (kinds.includes('unit') && testUnits(filter)) hasMatch = true;
  if (kinds.includes('browser') && testInBrowsers(filter)) hasMatch = true;
  if (!hasMatch) fail(`No test has "${filter}" in its name.`);
}
