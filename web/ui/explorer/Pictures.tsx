// Two pictures, and where they differ.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Floats, paintFloats } from '../../render/floats';
import { counted } from '../widgets/labels';
import { Picture } from '../widgets/Picture';
import { differenceOf } from '../workspace/difference';

export interface PicturesProps {
  pictures: [Floats, Floats];
  captions: [string, string];
  isOnScreen: boolean;
}

export function Pictures({ pictures, captions, isOnScreen }: PicturesProps): JSX.Element {
  const figures = useMemo(() => {
    const { gaps, count, widest } = differenceOf(...pictures, isOnScreen);
    const plain = pictures.map((floats, index) => ({
      image: paintFloats(floats, (at) => floats.rgba.subarray(at, at + 3)),
      caption: captions[index] ?? '',
    }));
    const image = paintFloats(pictures[0], (at) => {
      const heat = Math.sqrt((gaps[at >> 2] ?? 0) / (widest || 1));
      return [heat, 0.6 * heat * heat, 0.1];
    });
    const caption =
      count > 0
        ? `${counted(count, 'pixel')} of ${gaps.length.toLocaleString('en')} differ, by up to ${Math.round(255 * widest)}/255`
        : widest > 0
          ? 'No visible difference: only rounding, magnified here'
          : 'No pixel differs';
    return [...plain, { image, caption }];
  }, [...pictures, ...captions]);
  return (
    <div class="pictures">
      {figures.map(({ image, caption }, index) => (
        <figure key={index}>
          <Picture image={image} label={['First picture', 'Second picture', 'Difference'][index] ?? ''} />
          <figcaption>{caption}</figcaption>
        </figure>
      ))}
    </div>
  );
}
