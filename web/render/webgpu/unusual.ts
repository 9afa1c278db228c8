// The resources that no channel or uniform feeds: how each is laid out, and stand-ins for the textures.
import type { Binding } from '../../compiler/types';
import { PreviewError, type Size } from '../core/backend';

const STAND_IN_SIDE = 256;
/** For a storage texture that is an array, and for one that is a volume. */
const LAYERS: Record<string, number> = { '2d-array': 4, '3d': 32, cube: 6, 'cube-array': 6 };

/** The formats whose names in GLSL follow no pattern. */
const PACKED_FORMATS: Record<string, GPUTextureFormat> = {
  bgra8: 'bgra8unorm',
  rgb10_a2: 'rgb10a2unorm',
  rgb10_a2ui: 'rgb10a2uint',
  r11f_g11f_b10f: 'rg11b10ufloat',
};
const FORMAT_ENDINGS: Record<string, string> = {
  '': 'unorm',
  _snorm: 'snorm',
  f: 'float',
  i: 'sint',
  ui: 'uint',
};

/** From GLSL's name to WebGPU's. Some formats need a feature that not every device has. */
export function imageFormat({ name, format = '' }: Binding): GPUTextureFormat {
  const [, stem, ending = ''] = /^([rgba]+(?:8|16|32))(_snorm|f|i|ui)?$/.exec(format) ?? [];
  const found = stem ? `${stem}${FORMAT_ENDINGS[ending]}` : PACKED_FORMATS[format];
  if (found) return found as GPUTextureFormat;
  throw new PreviewError(`The preview has no texture for \`${name}\`: give it a format, such as rgba8.`);
}

export function layoutEntry(binding: Binding, unfiltered: string[]): Partial<GPUBindGroupLayoutEntry> {
  const viewDimension = binding.dimension as GPUTextureViewDimension;
  switch (binding.kind) {
    case 'storage-buffer':
      return { buffer: { type: binding.access === 'read-only' ? 'read-only-storage' : 'storage' } };
    case 'storage-texture': {
      const access = binding.access as GPUStorageTextureAccess;
      return { storageTexture: { format: imageFormat(binding), access, viewDimension } };
    }
    case 'comparison-sampler':
      return { sampler: { type: 'comparison' } };
    case 'texture': {
      const sampleType = unfiltered.includes(binding.name) ? 'unfilterable-float' : binding.sampleType;
      return { texture: { viewDimension, sampleType: sampleType as GPUTextureSampleType } };
    }
    default:
      throw new PreviewError(`The preview has nothing to bind to \`${binding.name}\`.`);
  }
}

export function createTexture(
  device: GPUDevice,
  { dimension = '2d' }: Binding,
  { width, height }: Size,
  format: GPUTextureFormat,
  usage: GPUTextureUsageFlags,
): GPUTexture {
  const { TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  return device.createTexture({
    size: [width, dimension === '1d' ? 1 : height, LAYERS[dimension] ?? 1],
    dimension: dimension === '1d' || dimension === '3d' ? dimension : '2d',
    format,
    usage: usage | TEXTURE_BINDING | COPY_SRC | COPY_DST,
  });
}

/** Four bytes: a chequerboard, two gradients, and an opaque alpha. `u` and `v` run from 0 to 1. */
function patternAt(u: number, v: number): number[] {
  const isLight = (Math.floor(8 * u) + Math.floor(8 * v)) % 2 === 0;
  return [isLight ? 200 : 40, Math.floor(255 * u), Math.floor(255 * v), 255];
}

/** As bytes: a ball in front of a far wall. */
function depthAt(u: number, v: number): number[] {
  const bulge = Math.sqrt(Math.max(0, 0.16 - (u - 0.5) ** 2 - (v - 0.5) ** 2));
  const depth = Math.floor(0xffff * (bulge > 0 ? 0.6 - bulge : 1));
  return [depth & 0xff, depth >> 8];
}

function paint(device: GPUDevice, texture: GPUTexture, texelAt: (u: number, v: number) => number[]): void {
  const { width, height, depthOrArrayLayers } = texture;
  const texelSize = texelAt(0, 0).length;
  const bytes = new Uint8Array(width * height * texelSize);
  for (let texel = 0; texel < width * height; texel++) {
    bytes.set(texelAt((texel % width) / width, Math.floor(texel / width) / height), texel * texelSize);
  }
  for (let z = 0; z < depthOrArrayLayers; z++) {
    device.queue.writeTexture({ texture, origin: { z } }, bytes, { bytesPerRow: width * texelSize }, [
      width,
      height,
    ]);
  }
}

const STAND_IN_FORMATS: Record<string, GPUTextureFormat> = {
  depth: 'depth16unorm',
  uint: 'rgba8uint',
  sint: 'rgba8sint',
};

/** For a texture of depths or of integers, or one of a single row. */
export function createStandIn(device: GPUDevice, binding: Binding, size?: Size): GPUTexture {
  const format = STAND_IN_FORMATS[binding.sampleType ?? ''] ?? 'rgba8unorm';
  const texture = createTexture(
    device,
    binding,
    size ?? { width: STAND_IN_SIDE, height: STAND_IN_SIDE },
    format,
    0,
  );
  paint(device, texture, binding.sampleType === 'depth' ? depthAt : patternAt);
  return texture;
}
