// The part of `npm run thumbnails` that runs in the browser. The site does not include it.

import { EXAMPLES } from '../examples/catalog';
import { toBase64 } from '../project/base64';
import { FIRST_VIEW } from '../project/model';
import { record } from '../render/offline';
import { canvasOf } from '../ui/export/commands';
import { browserWorkspace } from '../ui/workspace/browser';

/** Long enough for a buffer to fill. */
const FEEDBACK_FRAMES = 420;

export async function drawThumbnails(): Promise<[id: string, base64: string][]> {
  const workspace = browserWorkspace();
  const pictures: [string, string][] = [];
  for (const { id, project } of EXAMPLES) {
    workspace.open({ project, view: FIRST_VIEW });
    const scene = await workspace.finished();
    const frames =
      project.buffers?.some(({ swapsWith }) => swapsWith) ||
      scene.passes[0]?.hosting?.passes.some(({ isPersistent }) => isPersistent) ||
      project.passes.some(({ name }) => name === 'Buffer A')
        ? FEEDBACK_FRAMES
        : 1;
    const image = await record(scene, workspace.uniforms.value, {
      width: 480,
      height: 270,
      time: 2.5,
      rate: 60,
      frames,
    });
    const webp = await canvasOf(image).convertToBlob({ type: 'image/webp', quality: 0.8 });
    pictures.push([id, toBase64(new Uint8Array(await webp.arrayBuffer()))]);
  }
  return pictures;
}
