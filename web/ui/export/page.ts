// One HTML file that runs the compiled project, with the renderer in it and no compiler.
import player from 'virtual:standalone';
import { escapeHtml, scriptJson } from '../../project/markup';
import type { Standalone } from '../../render/standalone';
import type { Workspace } from '../workspace/workspace';

const STYLE = `html, body { height: 100%; margin: 0; overflow: hidden; background: #000; color: #fff; font: 14px system-ui, sans-serif }
canvas { width: 100%; height: 100%; outline: none; touch-action: none }
footer { position: fixed; left: 0; bottom: 0; padding: 10px; text-shadow: 0 1px 3px #000 }`;

export async function standalonePage(workspace: Workspace): Promise<string> {
  const scene = await workspace.finished();
  const { title, author, licence } = workspace.project.value;
  const data: Standalone = {
    // The page has no compiler, so it takes along the GLSL that WebGL2 may need.
    scene: { ...scene, passes: (await scene.passesForWebGl?.()) ?? scene.passes },
    uniforms: [...workspace.uniforms.value],
    still: workspace.player.still,
  };
  const credit = [author && `“${title}” by ${author}`, licence].filter(Boolean).join(' · ');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
<canvas tabindex="0" role="img" aria-label="${escapeHtml(title)}"></canvas>
<footer>${escapeHtml(credit)} <button hidden>Start sound and devices</button> <output></output></footer>
<script type="application/json" id="shader">${scriptJson(data)}</script>
<script type="module">${player}</script>
</html>
`;
}
