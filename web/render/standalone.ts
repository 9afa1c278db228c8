// The script of an exported HTML file.

import type { Still } from '../project/model';
import { hasSound, type Scene, usesDevices } from './core/scene';
import { Player } from './player';

export interface Standalone {
  scene: Scene;
  uniforms: [string, number[]][];
  /** The preview as it was, of which the page takes the camera and the mouse. */
  still: Still;
}

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const button = document.querySelector('button') as HTMLButtonElement;
const output = document.querySelector('output') as HTMLOutputElement;
const { scene, uniforms, still }: Standalone = JSON.parse(
  document.getElementById('shader')?.textContent ?? '',
);

const player = new Player(canvas, ({ problem = '' }) => {
  if (output.value !== problem) output.value = problem;
});
const fillWindow = () => player.resize({ width: innerWidth, height: innerHeight });
addEventListener('resize', fillWindow);
document.addEventListener('visibilitychange', () => player.setVisible(!document.hidden));
button.hidden = !hasSound(scene) && !usesDevices(scene);
button.onclick = () => {
  button.hidden = true;
  player.setAudible(true);
  player.allowDevices(true);
};

// Many shaders turn their camera by where the mouse is as a fraction of the picture.
const across = innerWidth / still.width;
const up = innerHeight / still.height;
const [x, y, pressX, pressY] = still.mouse;
player.input.reset({ ...still, mouse: [x * across, y * up, pressX * across, pressY * up] });
fillWindow();
canvas.focus();
player.setUniforms(new Map(uniforms));
void player.show(scene);
