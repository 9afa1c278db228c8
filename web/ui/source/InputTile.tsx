// A thumbnail and a label for a channel's input.
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Input, Project, TextureName } from '../../project/model';
import { TEXTURES } from '../../render/textures/catalog';
import { Icon, type IconName } from '../widgets/Icon';

const SIDE = 48;
const ICONS: Record<Input['kind'], IconName> = {
  none: 'none',
  pass: 'layers',
  texture: 'letter',
  keyboard: 'keyboard',
  beat: 'wave',
  terminal: 'letter',
  camera: 'camera',
  microphone: 'microphone',
  media: 'file',
};
const LABELS = {
  none: 'Nothing',
  keyboard: 'Keyboard',
  beat: 'Beat',
  terminal: 'Terminal',
  camera: 'Camera',
  microphone: 'Microphone',
};

export function inputLabel(input: Input, { media }: Project): string {
  if (input.kind === 'pass') return input.pass;
  if (input.kind === 'texture') return TEXTURES[input.texture].label;
  if (input.kind === 'media') return media.find(({ id }) => id === input.id)?.name ?? 'Missing file';
  return LABELS[input.kind];
}

function Swatch({ name }: { name: Exclude<TextureName, 'font'> }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    void import('../../render/textures/generate').then(({ paint }) => {
      const opaque = paint(name, SIDE, 1).map((byte, index) => (index % 4 === 3 ? 255 : byte));
      canvas.current?.getContext('2d')?.putImageData(new ImageData(opaque, SIDE), 0, 0);
    });
  }, [name]);
  return <canvas class="swatch" ref={canvas} width={SIDE} height={SIDE} />;
}

export function InputSwatch({ input }: { input: Input }): JSX.Element {
  if (input.kind === 'texture' && input.texture !== 'font') return <Swatch name={input.texture} />;
  return (
    <span class="swatch">
      <Icon name={ICONS[input.kind]} />
    </span>
  );
}
