// What a host's convention says about how a tab runs. The compiler has read that from the code.
import type { Ask } from '../compiler/service';
import type { Binding, Hosting, HostPass, Request } from '../compiler/types';
import type { Channel, Input, Project, TextureName } from '../project/model';
import {
  type Attribute,
  bindingsOf,
  type Draw,
  entryPoint,
  type Shader,
  type StorePlan,
} from '../render/core/backend';
import { type Kernel, type Scene, type ScenePass, slotsOf } from '../render/core/scene';
import { shaderOf, translationOf } from './build';

const ONLY_PASS: HostPass = { isPersistent: false, isFloat: false, width: [], height: [] };

export function hostedKernel(shader: Shader, { dispatches }: Hosting): Omit<Kernel, 'name' | 'shader'> {
  const { name, workgroupSize: [x, y, z] = [1, 1, 1] } = entryPoint(shader, 'compute') ?? {};
  const { workgroups, repeats = 1, isOnce } = dispatches.find(({ entry }) => entry === name) ?? {};
  const runs = isOnce ? 'once' : 'each frame';
  return {
    runs: repeats === 0 || workgroups?.includes(0) ? 'never' : runs,
    dispatch: workgroups ? [workgroups[0] * x, workgroups[1] * y, workgroups[2] * z] : 'picture',
    repeats: repeats || 1,
  };
}

/** `used` are the resources that some entry point uses, and `declared` all that the modules have. */
export function hostedStore(
  { size, isLinear }: Hosting,
  used: Binding[],
  declared: Binding[],
): Partial<StorePlan> {
  const copies: StorePlan['copies'] = [];
  for (const { name, feed } of used) {
    const of = declared.find((binding) => feed === `copy ${binding.name}`);
    if (of && !copies.some((copy) => copy.name === name)) copies.push({ name, of });
  }
  return { copies, isLinear, size: size && { width: size[0], height: size[1] } };
}

function usualChannels(pass: ScenePass, { standIns, repeats, hasPicturesTopFirst }: Hosting): Channel[] {
  if (standIns.length === 0) return [];
  const length = Math.max(-1, ...slotsOf(pass).map(({ channel }) => channel)) + 1;
  return Array.from({ length }, (_, channel) => {
    const name = standIns[channel] ?? 'grid';
    const input: Input =
      name === 'beat' || name === 'terminal'
        ? { kind: name }
        : { kind: 'texture', texture: name as TextureName };
    return { input, filter: 'linear', wrap: repeats ? 'repeat' : 'clamp', flip: !hasPicturesTopFirst };
  });
}

function hostedDraw(project: Project, draw: Draw, hosting: Hosting): Draw {
  const mesh = project.mesh ?? hosting.mesh;
  // The corners of the unit square are the quad's texture coordinates.
  const onUnitSquare = (attribute: Attribute) => (attribute === 'position' ? 'uv' : attribute);
  const attributes = hosting.isYDown && mesh === 'quad' ? draw.attributes.map(onUnitSquare) : draw.attributes;
  return { ...draw, mesh, attributes };
}

/** Stretches what the last pass drew over the picture. The screen takes colours premultiplied. */
async function showing(ask: Ask, { alpha }: Hosting): Promise<Shader | undefined> {
  const text = `void mainImage(out vec4 color, vec2 pixel) {
    color = clamp(texture(iChannel0, pixel / iResolution.xy), 0.0, 1.0);
    ${alpha === 'straight' ? 'color.rgb *= color.a;' : ''}
  }`;
  const request: Request = {
    sources: [{ name: 'show', text }],
    options: { lang: 'shadertoy' },
    pass: 'buffer',
  };
  const shader = shaderOf({ request, summary: await ask('summary', request) });
  return shader && { ...shader, webgl: await translationOf(ask, request, 'fragment') };
}

async function hostedPass(ask: Ask, project: Project, pass: ScenePass, given: Hosting): Promise<ScenePass> {
  // Without passes of its own, a shader draws straight into the picture.
  const readsTarget = bindingsOf(pass).some(({ feed }) => feed === 'target');
  const needsPasses = pass.name === 'Image' && (readsTarget || given.alpha === 'straight');
  const passes = given.passes.length > 0 ? given.passes : [ONLY_PASS];
  const hosting = { ...given, passes: needsPasses ? passes : [] };
  return {
    ...pass,
    hosting,
    usualChannels: usualChannels(pass, hosting),
    draw: pass.draw && (pass.vertex?.entry ? pass.draw : hostedDraw(project, pass.draw, hosting)),
    show: needsPasses ? await showing(ask, hosting) : undefined,
  };
}

export async function hostedScene(
  ask: Ask,
  project: Project,
  scene: Scene,
  hosting: Hosting,
): Promise<Scene> {
  return {
    ...scene,
    passes: await Promise.all(scene.passes.map((pass) => hostedPass(ask, project, pass, hosting))),
    alpha: hosting.alpha === 'opaque' ? 'opaque' : 'premultiplied',
    hasStraightTextures: hosting.alpha === 'straight',
  };
}
