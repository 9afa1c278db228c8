// Pictures as a channel: a built-in texture, an image, a video or the camera.
import type { TextureName } from '../../project/model';
import { type Backend, type Format, flat, type Size, type Texture } from '../backend';
import { TEXTURES } from '../textures/catalog';
import { generate } from '../textures/generate';
import type { Feed } from './feed';

/** How far a video may run from the shader's clock before it is moved, in seconds. */
const DRIFT = 0.3;

export interface Upload {
  backend: Backend;
  format: Format;
  flip: boolean;
}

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

export function builtInFeed({ backend, format, flip }: Upload, name: TextureName): Feed {
  const { dimension, side, layers } = TEXTURES[name];
  const texture = backend.createTexture({ dimension, width: side, height: side, layers, format });
  texture.writeBytes(flip && dimension === '2d' ? upsideDown(pixelsOf(name), 4 * side) : pixelsOf(name));
  return { texture };
}

function textureFor({ backend, format }: Upload, size: Size): Texture {
  const limit = backend.maxTextureSize;
  if (Math.max(size.width, size.height) > limit) throw new Error(`it is over ${limit} pixels across`);
  return backend.createTexture(flat(size, format));
}

export async function imageFeed(upload: Upload, file: Blob): Promise<Feed> {
  const image = await createImageBitmap(file, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
  const texture = textureFor(upload, image);
  texture.writePicture(image, upload.flip);
  image.close();
  return { texture };
}

async function openVideo(upload: Upload, source: { src: string } | { srcObject: MediaStream }) {
  const video = Object.assign(
    document.createElement('video'),
    { muted: true, loop: true, playsInline: true },
    source,
  );
  await new Promise((resolve, reject) => {
    video.onloadeddata = resolve;
    video.onerror = () => reject(new Error('this browser cannot play it'));
  });
  const texture = textureFor(upload, { width: video.videoWidth, height: video.videoHeight });
  const show = () => {
    const isReady = video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth === texture.shape.width;
    if (isReady) texture.writePicture(video, upload.flip);
    return video.currentTime;
  };
  return { video, texture, show };
}

export async function videoFeed(upload: Upload, file: Blob): Promise<Feed> {
  const src = URL.createObjectURL(file);
  const { video, texture, show } = await openVideo(upload, { src });
  const ownTime = (time: number) => Math.max(0, time) % video.duration;
  return {
    texture,
    update(time, isPlaying) {
      if (!video.seeking && Math.abs(video.currentTime - ownTime(time)) > DRIFT)
        video.currentTime = ownTime(time);
      // A pause that comes before the video has started rejects the promise, and is no fault.
      if (isPlaying && video.paused) video.play().catch(() => {});
      return show();
    },
    async seek(time) {
      video.pause();
      video.currentTime = ownTime(time);
      await new Promise((resolve) => video.addEventListener('seeked', resolve, { once: true }));
    },
    rest: () => video.pause(),
    close() {
      video.pause();
      URL.revokeObjectURL(src);
    },
  };
}

export async function cameraFeed(upload: Upload): Promise<Feed> {
  const srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
  const { video, texture, show } = await openVideo(upload, { srcObject });
  await video.play();
  return {
    texture,
    update: show,
    close() {
      for (const track of srcObject.getTracks()) track.stop();
    },
  };
}
