// The browser's side of `edits`: the page's own workspace, tuner, worker and player, and plain WebGL2 beside them.
import { ask } from '../web/compiler/shared';
import { newProject, setCode } from '../web/project/edit';
import { FIRST_VIEW, type Still } from '../web/project/model';
import type { Size } from '../web/render/core/backend';
import { FIRST_ORBIT } from '../web/render/core/camera';
import { requestOf } from '../web/scene/build';
import { Tuner } from '../web/ui/editor/tuner';
import { browserWorkspace } from '../web/ui/workspace/browser';

const TIME = 2.5;
const TEXTURE_SIDE = 64;

/** Lets the browser finish showing the frame before, which would else be timed with the next. */
const rest = () => new Promise((resolve) => setTimeout(resolve, 50));

function ourTimers(size: Size) {
  const workspace = browserWorkspace();
  workspace.tuner = new Tuner(workspace);
  workspace.player.resize(size);
  workspace.connect();
  document.body.append(workspace.player.canvas);

  /** Gives the milliseconds from the start of `change` until the GPU has finished a frame of the project. */
  async function timeOf(change: () => void): Promise<number | undefined> {
    await rest();
    const { framesDrawn: framesBefore } = workspace.status.value;
    const start = performance.now();
    change();
    return new Promise((resolve) => {
      const check = () => {
        const { shown, framesDrawn, problem, api } = workspace.status.value;
        const { project, scene } = workspace.live.value ?? workspace.running.value ?? {};
        const isDrawn = project === workspace.project.value && shown === scene && framesDrawn > framesBefore;
        const hasFailed =
          problem || workspace.progress.value === 'stopped' || (!scene && workspace.build.value);
        if (!isDrawn && !hasFailed) return;
        resolve(isDrawn && api === 'WebGPU' ? performance.now() - start : undefined);
        queueMicrotask(() => stop());
      };
      const stop = workspace.status.subscribe(check);
    });
  }

  return {
    async open(source: string) {
      const still: Still = {
        ...size,
        time: TIME,
        frame: 0,
        mouse: [0, 0, 0, 0],
        pointer: [0, 0],
        orbit: FIRST_ORBIT,
      };
      await timeOf(() => workspace.open({ project: newProject(source), view: { ...FIRST_VIEW, still } }));
      await workspace.player.idle();
    },
    async type(source: string) {
      const time = await timeOf(() => workspace.edit((old) => setCode(old, 'Image', source), 'typed'));
      await workspace.player.idle();
      return time;
    },
    /** As when the cursor rests at this offset until the browser has nothing more to do. */
    restAt: (offset: number) => workspace.tuner?.expect('Image', offset, offset),
    async drawAgain() {
      const time = await timeOf(() => workspace.player.drawAgain());
      await workspace.player.idle();
      return time;
    },
    /** Swaps in the true compile, as a pause does. Gives whether any pixel has changed by it. */
    async swap() {
      const live = await workspace.player.readImage();
      await workspace.compile();
      await workspace.player.idle();
      const fresh = await workspace.player.readImage();
      return live?.data.join() !== fresh?.data.join();
    },
    wgslOf: async (source: string) => (await ask('summary', requestOf(newProject(source), 'Image'))).wgsl,
  };
}

function webGlTimer({ width, height }: Size) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const gl = canvas.getContext('webgl2', { antialias: false }) as WebGL2RenderingContext;
  document.body.append(canvas);
  const texels = crypto.getRandomValues(new Uint8Array(4 * TEXTURE_SIDE ** 2));
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, TEXTURE_SIDE, TEXTURE_SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);

  function compiled(kind: number, text: string): WebGLShader {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    return shader;
  }
  const corners = compiled(
    gl.VERTEX_SHADER,
    `#version 300 es
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`,
  );

  /** The milliseconds to compile, link and draw. */
  return async (source: string): Promise<number | undefined> => {
    await rest();
    const start = performance.now();
    const program = gl.createProgram();
    const fragment = compiled(gl.FRAGMENT_SHADER, source);
    gl.attachShader(program, corners);
    gl.attachShader(program, fragment);
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return undefined;
    gl.useProgram(program);
    gl.uniform3f(gl.getUniformLocation(program, 'iResolution'), width, height, 1);
    gl.uniform1f(gl.getUniformLocation(program, 'iTime'), TIME);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    const time = performance.now() - start;
    gl.useProgram(null);
    gl.deleteShader(fragment);
    gl.deleteProgram(program);
    gl.finish();
    return time;
  };
}

export const prepare = (size: Size) => ({ ...ourTimers(size), webGl: webGlTimer(size) });
window.prepareEditTimers = prepare;
