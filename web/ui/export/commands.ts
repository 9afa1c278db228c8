// The exports that run at once, with no dialog.
import { projectFile } from '../../project/files';
import { saveFile } from '../widgets/files';
import type { Workspace } from '../workspace/workspace';

export function canvasOf(image: ImageData): OffscreenCanvas {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

export async function exportPng({ player, project }: Workspace): Promise<void> {
  const image = await player.readImage();
  if (!image) throw new Error('There is no picture to export.');
  saveFile(project.value.title, 'png', await canvasOf(image).convertToBlob());
}

export async function exportProject({ document }: Workspace): Promise<void> {
  saveFile(document.project.title, 'shaderscope.json', projectFile(document));
}

export async function exportHtml(workspace: Workspace): Promise<void> {
  const { standalonePage } = await import('./page');
  saveFile(workspace.project.value.title, 'html', await standalonePage(workspace));
}
