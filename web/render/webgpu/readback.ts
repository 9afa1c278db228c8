// Bringing bytes back from the GPU.
import { waitFor } from './waiting';

/** The bytes that `copy` puts in a buffer of the given size. */
export async function readBack(
  device: GPUDevice,
  size: number,
  copy: (encoder: GPUCommandEncoder, into: GPUBuffer) => void,
): Promise<ArrayBuffer> {
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  copy(encoder, buffer);
  device.queue.submit([encoder.finish()]);
  try {
    await waitFor(device, buffer.mapAsync(GPUMapMode.READ));
    return buffer.getMappedRange().slice(0);
  } finally {
    buffer.destroy();
  }
}
