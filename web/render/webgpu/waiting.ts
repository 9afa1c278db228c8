// Waiting for the GPU. Left alone, Firefox looks for finished work only every 100 ms (Mozilla's bug 1870699),
// which would hold the preview to 10 frames a second. It also looks whenever work is submitted.

const NUDGE_INTERVAL_MS = 4;

/** Waits for a promise of the device's, and keeps submitting empty work meanwhile so that Firefox looks. */
export async function waitFor<T>(device: GPUDevice, work: Promise<T>): Promise<T> {
  const nudging = setInterval(() => device.queue.submit([]), NUDGE_INTERVAL_MS);
  try {
    return await work;
  } finally {
    clearInterval(nudging);
  }
}
