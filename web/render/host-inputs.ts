// What a host puts in a uniform, by the words with which reflection says so. docs/hosts.md lists them.
import { CURSOR_COLOR, cursorAt, lastMoveTime, paletteColor, TEXT_COLOR } from './channels/terminal';
import { multiply } from './core/camera';
import { date, type Surroundings } from './core/inputs';
import type { ScenePass } from './core/scene';
import { type Camera, cameraOf } from './host-cameras';

type Input = (at: Surroundings, pass: ScenePass) => readonly number[];

/** A place of the mouse on the kernels' picture, counted from the top. Before any click, it is the centre. */
function onScreen({ mouse, width, height, screen }: Surroundings, x: number, y: number): number[] {
  if (mouse.every((part) => part === 0)) return [screen.width / 2, screen.height / 2];
  return [(Math.abs(x) * screen.width) / width, ((height - 1 - Math.abs(y)) * screen.height) / height];
}

/** A transition takes three seconds, and rests for half a second at each end. */
export function progressAt(time: number): number {
  const inCycle = time - 4 * Math.floor(time / 4);
  return Math.max(0, Math.min(1, (inCycle - 0.5) / 3));
}

function cursor({ time, width, height }: Surroundings, movesAgo: number): number[] {
  const [left, top, across, down] = cursorAt(time, movesAgo);
  return [left * width, (1 - top) * height, across * width, down * height];
}

function aspectOf(channel: number): Input {
  return ({ channels }) => {
    const [width = 0, height = 0] = channels[channel]?.size ?? [];
    return [width / height || 1];
  };
}

const ofCamera =
  (part: (camera: Camera) => number[]): Input =>
  (at, pass) =>
    part(cameraOf(pass, at));

const PALETTE = Array.from({ length: 256 }, (_, index) => paletteColor(index)).flat();

const INPUTS: Record<string, Input> = {
  zero: () => [0],
  one: () => [1],

  time: (at) => [at.time],
  'time-delta': (at) => [at.delta],
  frame: (at) => [at.index],
  'frame-count': (at) => [at.index + 1],
  date: (at) => date(at).with(1, at.date.getMonth() + 1),
  progress: (at) => [progressAt(at.time)],
  repeat: (at) => [at.part],

  width: (at) => [at.width],
  height: (at) => [at.height],
  'texel-width': (at) => [1 / at.width],
  'texel-height': (at) => [1 / at.height],
  'picture-size': ({ screen }) => [screen.width, screen.height],
  aspect: (at) => [at.width / at.height],
  'aspect of channel 0': aspectOf(0),
  'aspect of channel 1': aspectOf(1),

  pointer: (at) => at.pointer,
  drag: (at) => onScreen(at, at.mouse[0], at.mouse[1]),
  'drag-start': (at) => onScreen(at, at.mouse[2], at.mouse[3]),
  button: (at) => [Number(at.mouse[2] > 0)],
  keys: (at) => at.heldKeys(),

  model: ofCamera(({ model }) => model),
  view: ofCamera(({ view }) => view),
  projection: ofCamera(({ projection }) => projection),
  'model-view': ofCamera(({ view, model }) => multiply(view, model)),
  'model-view-projection': ofCamera(({ projection, view, model }) =>
    multiply(projection, multiply(view, model)),
  ),
  'normal-matrix': ofCamera(({ view }) => view.filter((_, index) => index < 12 && index % 4 < 3)),
  'camera-position': ofCamera(({ position }) => position),
  'is-orthographic': ofCamera(({ isOrthographic }) => [Number(isOrthographic)]),

  cursor: (at) => cursor(at, 0),
  'previous-cursor': (at) => cursor(at, 1),
  'cursor-time': (at) => [lastMoveTime(at.time)],
  'cursor-color': () => [...CURSOR_COLOR, 1],
  'text-color': () => TEXT_COLOR,
  palette: () => PALETTE,
};

/** A feed may be several words, whose numbers follow one another. */
export function hostValues(feed: string, at: Surroundings, pass: ScenePass): number[] {
  return feed.split(', ').flatMap((word) => {
    const input = INPUTS[word];
    if (!input) throw new Error(`The preview has nothing for the feed “${word}”.`);
    return input(at, pass);
  });
}
