// Other browsers and other devices, imitated. Each function but the last runs in the page, before anything is drawn.
import type { Page } from '@playwright/test';

export function hideWebGpu(): void {
  Object.defineProperty(navigator, 'gpu', { value: undefined, configurable: true });
}

/** There is no WebGL2 unless WebGPU has been hidden. */
export function forbidFallback(): void {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind: string, options?: object) {
    return kind === 'webgl2' && navigator.gpu ? null : getContext.call(this, kind, options);
  };
}

/** As on many phones, 32-bit floats cannot be interpolated, by either API. */
export function withoutFloatFiltering(): void {
  const { getExtension } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (name: string) {
    return name === 'OES_texture_float_linear' ? null : getExtension.call(this, name);
  };
  if (!navigator.gpu) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function () {
    return requestDevice.call(this);
  };
}

/** Safari has room for 8,192 bytes of variables. This refuses any WGSL with an array of 600, which is more. */
export function refuseLargeArrays(): void {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function ({ code }: GPUShaderModuleDescriptor) {
    const isLarge = /array<.*, 600>/.test(code);
    return createShaderModule.call(this, { code: isLarge ? 'const size = too_many_bytes;' : code });
  };
}

/** On iOS a video has no frame, and fires no `loadeddata`, until it is played. */
export function loadVideoOnlyWhenPlayed(): void {
  const { play } = HTMLMediaElement.prototype;
  const source = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, 'src');
  const waiting = new WeakMap<HTMLMediaElement, string>();
  Object.defineProperty(HTMLMediaElement.prototype, 'src', {
    set(address: string) {
      waiting.set(this, address);
    },
  });
  HTMLMediaElement.prototype.play = function () {
    if (waiting.has(this)) source?.set?.call(this, waiting.get(this));
    waiting.delete(this);
    return play.call(this);
  };
}

/** In Low Power Mode, iOS will not even play it. */
export function neverLoadVideo(): void {
  Object.defineProperty(HTMLMediaElement.prototype, 'src', { set() {} });
  HTMLMediaElement.prototype.play = () => Promise.reject(new DOMException('No', 'NotAllowedError'));
}

/** Firefox notices finished work at the next submit, or else after 100 ms. This never does but at a submit. */
export function finishOnlyAtSubmit(): void {
  const finished: (() => void)[] = [];
  const afterSubmit = <T>(work: Promise<T>): Promise<T> =>
    work.then((value) => new Promise((resolve) => finished.push(() => resolve(value))));
  const { submit, onSubmittedWorkDone } = GPUQueue.prototype;
  const { mapAsync } = GPUBuffer.prototype;
  GPUQueue.prototype.submit = function (commands: GPUCommandBuffer[]) {
    for (const resolve of finished.splice(0)) resolve();
    return submit.call(this, commands);
  };
  GPUQueue.prototype.onSubmittedWorkDone = function () {
    return afterSubmit(onSubmittedWorkDone.call(this));
  };
  GPUBuffer.prototype.mapAsync = function (mode: GPUMapModeFlags) {
    return afterSubmit(mapAsync.call(this, mode));
  };
}

declare global {
  interface Window {
    device: GPUDevice;
  }
}

/** Puts the page's latest device in `window.device`. */
export function exposeDevice(): void {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (options?: GPUDeviceDescriptor) {
    window.device = await requestDevice.call(this, options);
    return window.device;
  };
}

/** The worker's wasm really traps, on any question that holds the word `poison`. */
export async function trapOnPoison(page: Page): Promise<void> {
  const trap = `addEventListener('message', ({ data }) => {
    if (!JSON.stringify(data).includes('poison')) return;
    const unreachable = Uint8Array.from(atob('AGFzbQEAAAABBAFgAAADAgEACAEACgUBAwAACw=='), (c) => c.charCodeAt(0));
    performance.now = () => new WebAssembly.Instance(new WebAssembly.Module(unreachable));
  });`;
  await page.context().route('**/worker-*.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: trap + (await response.text()) });
  });
}
