// Sound as a channel: a file, the microphone, or a generated beat.
import { type Backend, flat } from '../core/backend';
import { SAMPLE_RATE } from '../core/inputs';
import { hash } from '../textures/noise';
import type { Feed } from './feed';
import { Analyser, COLUMNS, WINDOW } from './spectrum';

function analysed(
  backend: Backend,
  fill: (samples: Float32Array<ArrayBuffer>, time: number) => number,
): Feed {
  const texture = backend.createTexture(flat({ width: COLUMNS, height: 2 }, 'rgba8unorm'));
  const analyser = new Analyser();
  const samples = new Float32Array(WINDOW);
  return {
    texture,
    samples,
    update(time) {
      const ownTime = fill(samples, time);
      texture.writeTexels(analyser.analyse(samples));
      return ownTime;
    },
  };
}

/** A kick drum, a bass line and a hi-hat, at 120 beats a minute. */
function beat(sample: number): number {
  const time = sample / SAMPLE_RATE;
  const [sinceKick, sinceHat] = [time % 0.5, (time + 0.25) % 0.5];
  const kick =
    Math.sin(2 * Math.PI * (50 * sinceKick - 4 * Math.exp(-30 * sinceKick))) * Math.exp(-9 * sinceKick);
  const pitch = 110 * 2 ** (Math.floor(8 * hash(Math.floor(4 * time), 0)) / 12);
  const bass = (((time * pitch) % 1) - 0.5) * Math.exp(-8 * (time % 0.25));
  const hat = (hash(sample, 1) - 0.5) * Math.exp(-25 * sinceHat);
  return 0.5 * kick + 0.3 * bass + 0.25 * hat;
}

export function beatFeed(backend: Backend): Feed {
  return analysed(backend, (samples, time) => {
    const first = Math.round(Math.abs(time) * SAMPLE_RATE);
    for (let index = 0; index < WINDOW; index++) samples[index] = beat(first + index);
    return time;
  });
}

export async function audioFileFeed(backend: Backend, file: Blob): Promise<Feed> {
  const audio = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await file.arrayBuffer());
  const feed = analysed(backend, (samples, time) => {
    const ownTime = Math.max(0, time) % audio.duration;
    audio.copyFromChannel(samples.fill(0), 0, Math.floor(ownTime * SAMPLE_RATE));
    return ownTime;
  });
  return { ...feed, audio };
}

export async function microphoneFeed(backend: Backend): Promise<Feed> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const context = new AudioContext();
  const tap = new AnalyserNode(context, { fftSize: WINDOW });
  context.createMediaStreamSource(stream).connect(tap);
  const feed = analysed(backend, (samples, time) => {
    tap.getFloatTimeDomainData(samples);
    return time;
  });
  return {
    ...feed,
    close() {
      for (const track of stream.getTracks()) track.stop();
      void context.close();
    },
  };
}
