// The second browser that tests drive.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { condaInstall, condaPrograms } from './conda.mjs';
import { fail, which } from './shell.mjs';

const INSTALLED = path.join(condaPrograms('firefox'), 'FirefoxApp', 'firefox');
const ON_A_MAC = '/Applications/Firefox.app/Contents/MacOS/firefox';

/**
 * The path in `FIREFOX`, else the one that was installed for the tests, else the user's own.
 * @returns {string | undefined}
 */
export function findFirefox() {
  const places = [INSTALLED, which('firefox'), ON_A_MAC];
  return process.env.FIREFOX ?? places.find((place) => place && existsSync(place));
}

/**
 * On Linux, Firefox has WebGL2 only with a display, so the tests start Xvfb where there is none.
 * @returns {boolean}
 */
export function lacksDisplay() {
  return process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
}

export function requireFirefox() {
  if (!findFirefox()) condaInstall('firefox', ['firefox']);
  if (!findFirefox()) {
    fail(`The tests need Firefox. Install it, set FIREFOX to the path of its program, or put micromamba on PATH
and it is installed for you.`);
  }
  if (lacksDisplay() && !which('Xvfb')) {
    fail(`Without a display, Firefox needs Xvfb, and Mesa to draw with. On Debian:
apt-get install xvfb mesa-vulkan-drivers libgl1-mesa-dri libegl1`);
  }
}
