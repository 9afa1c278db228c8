// A device, with the helpers that its textures and programs share.
import type { Sampling } from '../core/backend';
import { Blitter } from './blit';
import { Timer } from './timer';

export class Context {
  readonly blitter: Blitter;
  readonly timer: Timer;
  readonly #samplers = new Map<string, GPUSampler>();

  constructor(readonly device: GPUDevice) {
    this.blitter = new Blitter(device);
    this.timer = new Timer(device);
  }

  sampler({ filter, wrap }: Pick<Sampling, 'filter' | 'wrap'>): GPUSampler {
    const key = `${filter} ${wrap}`;
    const between = filter === 'nearest' ? 'nearest' : 'linear';
    const address = wrap === 'repeat' ? 'repeat' : 'clamp-to-edge';
    const sampler =
      this.#samplers.get(key) ??
      this.device.createSampler({
        minFilter: between,
        magFilter: between,
        mipmapFilter: between,
        addressModeU: address,
        addressModeV: address,
        addressModeW: address,
      });
    this.#samplers.set(key, sampler);
    return sampler;
  }
}
