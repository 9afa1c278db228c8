// GPU time from timestamp queries, on devices that have them.
import { readBack } from './readback';
import { waitFor } from './waiting';

/** Two for each pass: enough for four buffers, six cube faces and the image. */
const QUERY_COUNT = 32;

export class Timer {
  readonly #queries?: { set: GPUQuerySet; resolved: GPUBuffer };
  #used = 0;

  constructor(private readonly device: GPUDevice) {
    if (!device.features.has('timestamp-query')) return;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.#queries = {
      set: device.createQuerySet({ type: 'timestamp', count: QUERY_COUNT }),
      resolved: device.createBuffer({ size: QUERY_COUNT * 8, usage }),
    };
  }

  /** For the descriptor of a pass that should count. */
  timestampWrites(): GPURenderPassTimestampWrites | undefined {
    if (!this.#queries || this.#used === QUERY_COUNT) return undefined;
    const first = this.#used;
    this.#used += 2;
    return { querySet: this.#queries.set, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  async measure(work: () => void): Promise<number | undefined> {
    this.#used = 0;
    work();
    const [queries, used] = [this.#queries, this.#used];
    if (!queries || used === 0) {
      await waitFor(this.device, this.device.queue.onSubmittedWorkDone());
      return undefined;
    }

    const bytes = await readBack(this.device, used * 8, (encoder, into) => {
      encoder.resolveQuerySet(queries.set, 0, used, queries.resolved, 0);
      encoder.copyBufferToBuffer(queries.resolved, 0, into, 0, used * 8);
    });
    const nanoseconds = new BigInt64Array(bytes).reduce(
      (sum, stamp, i) => sum + (i % 2 ? stamp : -stamp),
      0n,
    );
    return Math.max(0, Number(nanoseconds) / 1e6);
  }
}
