// The browser that tests drive.
import { which } from './shell.mjs';

/** WebGPU on the software rasterizer. With any one missing, presenting loses the device. */
export const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--disable-gpu-watchdog',
];

/** The path in `CHROMIUM`, else one on PATH, else nothing, which means Playwright's own. */
export function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  return process.env.CHROMIUM ?? names.map(which).find(Boolean);
}
