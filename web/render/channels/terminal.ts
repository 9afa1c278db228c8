// A stand-in for a terminal: a few lines of text, and a cursor that moves among them.
import type { Feed } from './feed';
import { textureFor, type Upload } from './upload';

const COLUMNS = 60;
const ROWS = 17;
const CELL = { width: 16, height: 32 };
const SECONDS_AT_EACH_STOP = 0.6;

export const TEXT_COLOR = [0.85, 0.85, 0.85];
export const CURSOR_COLOR = [1, 0.8, 0.3];

const [PROMPT, PLAIN, FOLDER, FAULT] = ['#6d6', '#d9d9d9', '#6af', '#f66'];
const LINES: [color: string, text: string][] = [
  [PROMPT, '~/shaders $ ls'],
  [FOLDER, 'effects/   noise/   sky/   water/'],
  [PLAIN, 'aurora.glsl   clay.glsl   ink.glsl   rings.hlsl'],
  [PROMPT, '~/shaders $ head -5 ink.glsl'],
  [PLAIN, 'void mainImage(out vec4 color, vec2 pixel) {'],
  [PLAIN, '    vec2 uv = pixel / iResolution.xy;'],
  [PLAIN, '    vec3 ink = texture(iChannel0, uv).rgb;'],
  [PLAIN, '    color = vec4(ink, 1.0)'],
  [PLAIN, '}'],
  [PROMPT, '~/shaders $ shaderscope check ink.glsl'],
  [FAULT, 'error: expected `;` after this'],
  [FOLDER, '  --> ink.glsl:4:26'],
  [PLAIN, ' 4 |     color = vec4(ink, 1.0)'],
  [FAULT, '   |                          ^'],
  [PROMPT, '~/shaders $'],
];

/** A column and a row. Among the moves are long and short ones, along a row, down a column, and aslant. */
const STOPS = [
  [12, 15],
  [13, 15],
  [45, 3],
  [8, 6],
  [40, 11],
  [16, 11],
  [16, 2],
  [27, 8],
] as const;

/** Counts the cursor's moves. */
const movesBy = (time: number): number => Math.floor(Math.max(0, time) / SECONDS_AT_EACH_STOP);

export function lastMoveTime(time: number): number {
  return movesBy(time) * SECONDS_AT_EACH_STOP;
}

/** The cursor's left edge, top, width and height, as fractions of the terminal from its top left. */
export function cursorAt(time: number, movesAgo = 0): [number, number, number, number] {
  const [column, row] = STOPS[Math.max(0, movesBy(time) - movesAgo) % STOPS.length] ?? STOPS[0];
  return [column / COLUMNS, row / ROWS, 1 / COLUMNS, 1 / ROWS];
}

/** xterm's 256 colours: sixteen named ones, a cube of six levels, and a ramp of greys. */
export function paletteColor(index: number): number[] {
  if (index >= 232) return Array(3).fill((8 + 10 * (index - 232)) / 255);
  if (index < 16) {
    const [off, on] = index < 8 ? [0, 0.8] : [0.35, 1];
    return [1, 2, 4].map((bit) => (index & bit ? on : off));
  }
  const levels = [36, 6, 1].map((weight) => Math.floor((index - 16) / weight) % 6);
  return levels.map((level) => (level === 0 ? 0 : (55 + 40 * level) / 255));
}

function paint(context: OffscreenCanvasRenderingContext2D, time: number): void {
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  for (const [row, [color, text]] of LINES.entries()) {
    context.fillStyle = color;
    for (const [column, character] of [...text].entries())
      context.fillText(character, (column + 1.5) * CELL.width, (row + 1.75) * CELL.height);
  }
  const [left, top] = cursorAt(time);
  context.fillStyle = `rgb(${CURSOR_COLOR.map((part) => 255 * part)})`;
  context.fillRect(left * width, top * height, CELL.width, CELL.height);
}

/** The background is transparent and the text premultiplied, so that a shader can put its own behind it. */
export function terminalFeed(upload: Upload): Feed {
  const canvas = new OffscreenCanvas(COLUMNS * CELL.width, ROWS * CELL.height);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('this browser cannot draw text on a canvas');
  context.font = `${0.8 * CELL.height}px Menlo, Consolas, "DejaVu Sans Mono", monospace`;
  context.textAlign = 'center';
  const texture = textureFor(upload, canvas);
  let painted: number | undefined;
  return {
    texture,
    update(time) {
      if (painted !== movesBy(time)) {
        paint(context, time);
        texture.writePicture(canvas, { flip: upload.flip, premultiply: true });
      }
      painted = movesBy(time);
      return time;
    },
  };
}
