// The mipmaps of a volume, which WebGPU does not make. Volumes are small and never change, so the CPU does it.

/** sRGB's transfer function and its inverse, on numbers from 0 to 1. */
const decode = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
const encode = (light: number): number =>
  light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;

/** The next mipmap of a cube of RGBA bytes whose side is a power of two: each texel is the mean of eight. */
export function halveVolume(rgba: Uint8Array, side: number, isSrgb: boolean): Uint8Array<ArrayBuffer> {
  const half = side / 2;
  const halved = new Uint8Array(4 * half ** 3);
  for (let at = 0; at < halved.length; at++) {
    const [texel, part] = [Math.floor(at / 4), at % 4];
    const [x, y, z] = [texel % half, Math.floor(texel / half) % half, Math.floor(texel / half ** 2)];
    // sRGB colours are averaged as linear light. Alpha is linear already.
    const isEncoded = isSrgb && part < 3;
    let mean = 0;
    for (let corner = 0; corner < 8; corner++) {
      const [right, down, deep] = [corner & 1, (corner >> 1) & 1, corner >> 2];
      const source = ((2 * z + deep) * side + 2 * y + down) * side + 2 * x + right;
      const value = (rgba[4 * source + part] ?? 0) / 255;
      mean += (isEncoded ? decode(value) : value) / 8;
    }
    halved[at] = Math.round(255 * (isEncoded ? encode(mean) : mean));
  }
  return halved;
}
