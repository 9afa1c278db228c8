// What every feed of pictures needs in order to make its texture.
import { fromBase64 } from '../../project/base64';
import type { Media } from '../../project/model';
import { type Backend, type Format, flat, type Size, type Storing, type Texture } from '../core/backend';

export interface Upload extends Storing {
  backend: Backend;
  format: Format;
}

export function mediaBlob({ base64, type }: Media): Blob {
  return new Blob([fromBase64(base64)], { type });
}

export function textureFor({ backend, format }: Upload, size: Size): Texture {
  const limit = backend.maxTextureSize;
  if (Math.max(size.width, size.height) > limit) throw new Error(`it is over ${limit} pixels across`);
  return backend.createTexture(flat(size, format));
}
