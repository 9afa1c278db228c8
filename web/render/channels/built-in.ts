// A built-in texture as a channel.
import type { TextureName } from '../../project/model';
import { TEXTURES } from '../textures/catalog';
import { generate } from '../textures/generate';
import type { Feed } from './feed';
import type { Upload } from './upload';

const generated = new Map<TextureName, Uint8Array<ArrayBuffer>>();

function pixelsOf(name: TextureName): Uint8Array<ArrayBuffer> {
  const rgba = generated.get(name) ?? generate(name);
  generated.set(name, rgba);
  return rgba;
}

function upsideDown(rgba: Uint8Array, rowLength: number): Uint8Array<ArrayBuffer> {
  const flipped = new Uint8Array(rgba.length);
  for (let at = 0; at < rgba.length; at += rowLength) {
    flipped.set(rgba.subarray(at, at + rowLength), rgba.length - rowLength - at);
  }
  return flipped;
}

function premultiplied(rgba: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  return rgba.map((byte, at) => (at % 4 === 3 ? byte : Math.round((byte * (rgba[at | 3] ?? 0)) / 255)));
}

export function builtInFeed({ backend, format, flip, premultiply }: Upload, name: TextureName): Feed {
  const { dimension, side, layers } = TEXTURES[name];
  const texture = backend.createTexture({ dimension, width: side, height: side, layers, format });
  const rgba = premultiply ? premultiplied(pixelsOf(name)) : pixelsOf(name);
  texture.writeTexels(flip && dimension === '2d' ? upsideDown(rgba, 4 * side) : rgba);
  return { texture };
}
