// An image file as a channel. Its texels may be data, so colour must survive where alpha is small or zero.
import type { Media } from '../../project/model';
import { type Backend, flat, type Size } from '../core/backend';
import type { Feed } from './feed';
import { mediaBlob, textureFor, type Upload } from './upload';

const probed = new WeakMap<Backend, Promise<boolean>>();

async function probe(backend: Backend): Promise<boolean> {
  const invisibleWhite = new ImageData(Uint8ClampedArray.of(255, 255, 255, 0), 1);
  const bitmap = await createImageBitmap(invisibleWhite, { premultiplyAlpha: 'none' });
  const texture = backend.createTexture(flat(bitmap, 'rgba8unorm'));
  texture.writePicture(bitmap, { flip: false, premultiply: false });
  const [red] = new Uint8Array(await texture.read());
  texture.destroy();
  return red === 255;
}

/** Firefox's WebGPU multiplies a bitmap by its alpha and divides again, which loses the colour. */
function copiesBitmapsExactly(backend: Backend): Promise<boolean> {
  const answer = probed.get(backend) ?? probe(backend);
  probed.set(backend, answer);
  return answer;
}

function written(upload: Upload, picture: ImageBitmap | HTMLImageElement, size: Size): Feed {
  const texture = textureFor(upload, size);
  texture.writePicture(picture, upload);
  return { texture };
}

export async function imageFeed(upload: Upload, media: Media): Promise<Feed> {
  if (!upload.premultiply && !(await copiesBitmapsExactly(upload.backend))) {
    // This is the second choice, because an element obeys any colour profile in the file.
    const image = Object.assign(new Image(), { src: `data:${media.type};base64,${media.base64}` });
    await image.decode();
    return written(upload, image, { width: image.naturalWidth, height: image.naturalHeight });
  }
  const bitmap = await createImageBitmap(mediaBlob(media), {
    premultiplyAlpha: upload.premultiply ? 'premultiply' : 'none',
    colorSpaceConversion: 'none',
  });
  try {
    return written(upload, bitmap, bitmap);
  } finally {
    bitmap.close();
  }
}
