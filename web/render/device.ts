// The one device that every preview on a page shares. After it is lost, the next caller gets a new one.
import type { Backend } from './backend';
import { openWebGpu } from './webgpu/backend';

let shared: Promise<Backend | undefined> | undefined;

/** WebGPU where there is an adapter, else WebGL2, else nothing. */
export function sharedBackend(): Promise<Backend | undefined> {
  shared ??= open();
  return shared;
}

async function open(): Promise<Backend | undefined> {
  const backend = (await openWebGpu()) ?? (await import('./webgl/backend')).openWebGl();
  backend?.lost.then(() => {
    shared = undefined;
  });
  return backend;
}
