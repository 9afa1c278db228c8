// The script of an exported HTML file.

import { hasSound, type Scene, usesDevices } from './core/scene';
import { Player } from './player';

export interface Standalone {
  scene: Scene;
  uniforms: [string, number[]][];
}

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const button = document.querySelector('button') as HTMLButtonElement;
const output = document.querySelector('output') as HTMLOutputElement;
const { scene, uniforms }: Standalone = JSON.parse(document.getElementById('shader')?.textContent ?? '');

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

fillWindow();
canvas.focus();
player.setUniforms(new Map(uniforms));
void player.show(scene);
