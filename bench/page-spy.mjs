// Runs in the page before its own scripts, and counts what it asks of the compiler and of the GPU.

export function spy() {
  const counts = { compiles: 0, unanswered: 0, pipelines: 0, unfinished: 0, frames: 0 };
  const undestroyed = new Set();
  /** @type {WeakRef<object>[]} */
  const pipelines = [];

  /**
   * @template Self, Result
   * @param {{ prototype: Self & object }} type
   * @param {string} method
   * @param {(result: Result, self: Self, first: { name?: string }) => void} note
   */
  function after({ prototype }, method, note) {
    const original = /** @type {(...args: object[]) => Result} */ (Reflect.get(prototype, method));
    /** @type {(this: Self, ...args: object[]) => Result} */
    const watched = function (...args) {
      const result = original.apply(this, args);
      note(result, this, args[0] ?? {});
      return result;
    };
    Reflect.set(prototype, method, watched);
  }
  /** @param {Promise<unknown>} work */
  const awaiting = (work) => {
    counts.unfinished++;
    void work.finally(() => counts.unfinished--);
  };
  /** @param {MessageEvent<import('../web/compiler/worker').Reply>} reply */
  const answered = ({ data }) => {
    if (data.kind !== 'started' && data.kind !== 'waiting') counts.unanswered--;
  };

  after(Worker, 'postMessage', (_, worker, { name }) => {
    counts.compiles += Number(name === 'summary');
    counts.unanswered++;
    worker.addEventListener('message', answered);
  });
  after(GPUDevice, 'createRenderPipelineAsync', (/** @type {Promise<object>} */ made) => {
    counts.pipelines++;
    awaiting(made.then((pipeline) => pipelines.push(new WeakRef(pipeline))));
  });
  after(GPUBuffer, 'mapAsync', awaiting);
  after(GPUCanvasContext, 'getCurrentTexture', () => counts.frames++);
  after(GPUDevice, 'createTexture', (made) => undestroyed.add(made));
  after(GPUDevice, 'createBuffer', (made) => undestroyed.add(made));
  after(GPUTexture, 'destroy', (_, texture) => undestroyed.delete(texture));
  after(GPUBuffer, 'destroy', (_, buffer) => undestroyed.delete(buffer));
  window.spied = () => ({
    ...counts,
    resources: undestroyed.size,
    livePipelines: pipelines.filter((pipeline) => pipeline.deref()).length,
  });
}
