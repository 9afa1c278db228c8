// The small picture beside a project in the library.
import type { Library } from '../../project/library';
import { setThumbnail } from '../../project/shelves';

const WIDTH = 160;
const HEIGHT = 90;

export async function saveThumbnail(library: Library, id: string, image: ImageData): Promise<void> {
  const scale = Math.max(WIDTH / image.width, HEIGHT / image.height);
  const bitmap = await createImageBitmap(image, {
    resizeWidth: Math.ceil(image.width * scale),
    resizeHeight: Math.ceil(image.height * scale),
    resizeQuality: 'medium',
  });
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  canvas.getContext('2d')?.drawImage(bitmap, (WIDTH - bitmap.width) / 2, (HEIGHT - bitmap.height) / 2);
  bitmap.close();
  await setThumbnail(library, id, canvas.toDataURL('image/webp'));
}
