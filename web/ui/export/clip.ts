// A WebM clip, drawn at a fixed time step.
import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Output,
  QUALITY_VERY_HIGH,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from 'mediabunny';
import type { Size } from '../../render/core/backend';
import { record } from '../../render/offline';
import type { Workspace } from '../workspace/workspace';

// The encoder splits off the alpha in a worker. It would start that from a blob, which a strict
// Content-Security-Policy refuses, so it is given the worker's file.
Reflect.set(
  globalThis,
  Symbol.for('mediabunny:workerUrl'),
  new URL('../../../node_modules/mediabunny/dist/bundles/mediabunny.worker.js', import.meta.url),
);

export interface Clip extends Size {
  rate: number;
  start: number;
  seconds: number;
}

export async function recordClip(
  workspace: Workspace,
  { width, height, rate, start, seconds }: Clip,
  onProgress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<ArrayBuffer> {
  const scene = await workspace.finished();
  const codec = await getFirstEncodableVideoCodec(['vp9', 'vp8'], { width, height });
  if (!codec) throw new Error(`This browser cannot encode WebM video at ${width}×${height}.`);
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const hasAlpha = scene.alpha !== 'opaque';
  const alpha = hasAlpha ? 'keep' : 'discard';
  const video = new VideoSampleSource({ codec, bitrate: QUALITY_VERY_HIGH, alpha });
  output.addVideoTrack(video, { frameRate: rate });
  await output.start();

  const take = {
    width,
    height,
    rate,
    time: start,
    frames: Math.max(1, Math.round(seconds * rate)),
    orbit: workspace.player.input.orbit,
    startDate: new Date(),
  };
  try {
    await workspace.alone(() =>
      record(scene, workspace.uniforms.value, take, async (renderer, index) => {
        signal.throwIfAborted();
        const { data } = await renderer.readImage();
        const timing = { timestamp: index / rate, duration: 1 / rate };
        const sample = new VideoSample(data, {
          format: hasAlpha ? 'RGBA' : 'RGBX',
          codedWidth: width,
          codedHeight: height,
          ...timing,
        });
        await video.add(sample).finally(() => sample.close());
        onProgress((index + 1) / take.frames);
      }),
    );
  } catch (error) {
    await output.cancel();
    throw error;
  }
  await output.finalize();
  return output.target.buffer as ArrayBuffer;
}
