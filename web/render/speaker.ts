// Plays a scene's sound: its Sound pass, drawn a block ahead, and the audio files on its channels.
import { type Frame, SAMPLE_RATE } from './core/inputs';
import type { Renderer } from './renderer';
import { SOUND_BLOCK } from './targets';

const BLOCK_SAMPLES = SOUND_BLOCK.width * SOUND_BLOCK.height;

function toAudio(block: Float32Array): AudioBuffer {
  const buffer = new AudioBuffer({ length: BLOCK_SAMPLES, numberOfChannels: 2, sampleRate: SAMPLE_RATE });
  for (const side of [0, 1]) {
    const samples = buffer.getChannelData(side);
    for (let i = 0; i < BLOCK_SAMPLES; i++) samples[i] = Math.max(-1, Math.min(1, block[4 * i + side] || 0));
  }
  return buffer;
}

export class Speaker {
  readonly #context = new AudioContext({ sampleRate: SAMPLE_RATE });
  /** Each call of `start` makes its own output node, and stops playing once that has been replaced. */
  #output?: GainNode;
  #sources: AudioBufferSourceNode[] = [];

  async start(renderer: Renderer, frame: Frame): Promise<void> {
    this.stop();
    const context = this.#context;
    const output = new GainNode(context);
    output.connect(context.destination);
    this.#output = output;
    const zero = context.currentTime - frame.time;
    const play = (buffer: AudioBuffer, at: number, loop: boolean) => {
      const source = new AudioBufferSourceNode(context, { buffer, loop });
      const late = Math.max(0, context.currentTime - at);
      source.connect(output);
      source.start(Math.max(0, at), loop ? late % buffer.duration : late);
      this.#sources = [...this.#sources.filter((old) => old.loop || old === this.#sources.at(-1)), source];
    };

    for (const { audio } of renderer.feeds.all) if (audio) play(audio, zero, true);
    for (
      let sample = Math.floor(frame.time * SAMPLE_RATE);
      this.#output === output;
      sample += BLOCK_SAMPLES
    ) {
      const block = await renderer.drawSound(frame, sample);
      if (!block || this.#output !== output) return;
      const at = zero + sample / SAMPLE_RATE;
      play(toAudio(block), at, false);
      await new Promise((resolve) => setTimeout(resolve, 1000 * (at - context.currentTime)));
    }
  }

  stop(): void {
    for (const source of this.#sources.splice(0)) source.stop();
    this.#output?.disconnect();
    this.#output = undefined;
  }
}
