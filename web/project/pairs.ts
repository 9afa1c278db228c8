// A vertex shader and a fragment shader, joined in one project.
import type { Ask } from '../compiler/service';
import type { Language } from '../compiler/types';
import { addPass, asSources, findPass, setCode } from './edit';
import type { Project } from './model';

/** For a vertex shader that came alone. It reads no input, so it fits any. */
const PLAIN_FRAGMENT = `#version 300 es
precision highp float;
out vec4 color;

// Declare the Vertex tab's outputs here as inputs, to colour the mesh with them.
void main() {
    color = vec4(1.0, 0.6, 0.4, 1.0);
}
`;

const PLAIN_WGSL_FRAGMENT = `

@fragment
fn plain_color() -> @location(0) vec4f {
    return vec4f(1.0, 0.6, 0.4, 1.0);
}
`;

const PLAIN_HLSL_FRAGMENT = `float4 main() : SV_Target {
    return float4(1.0, 0.6, 0.4, 1.0);
}
`;

const codeOf = (project: Project): string => findPass(project, 'Image')?.code ?? '';

/** The stages in a project that was made from one source file, whose name is its title. */
async function stagesOf(ask: Ask, project: Project): Promise<string[]> {
  if (project.stage) return [project.stage];
  if (/\.(vs|vsh)(\.glsl)?$/i.test(project.title)) return ['vertex'];
  const { stage, reflection } = await ask('summary', {
    sources: [{ name: project.title, text: codeOf(project) }],
    files: asSources(project.files),
    options: { lang: project.language, opt: 0, target: 'vulkan' },
  });
  return reflection?.entryPoints.map((entry) => entry.stage) ?? [stage ?? 'fragment'];
}

function join(vertex: Project, fragment: Project): Project {
  // A project has one setting for its language. Without it, each tab's language follows its text.
  const language = vertex.language === fragment.language ? fragment.language : undefined;
  return addPass({ ...fragment, language }, { name: 'Vertex', code: codeOf(vertex), channels: [] });
}

/** One project from those of two source files, if one is a vertex shader and the other a fragment shader. */
export async function asPair(ask: Ask, first: Project, second: Project): Promise<Project | undefined> {
  const stages = `${await stagesOf(ask, first)} ${await stagesOf(ask, second)}`;
  if (stages === 'vertex fragment') return join(first, second);
  if (stages === 'fragment vertex') return join(second, first);
  return undefined;
}

/** Gives Image a fragment shader. Its vertex shader moves to a Vertex tab, unless it is WGSL, which holds both. */
export function addFragmentShader(project: Project, language?: Language): Project {
  if (language === 'wgsl') {
    return setCode(
      { ...project, stage: undefined },
      'Image',
      codeOf(project).trimEnd() + PLAIN_WGSL_FRAGMENT,
    );
  }
  if (language === 'hlsl') {
    const pixel = setCode({ ...project, stage: undefined }, 'Image', PLAIN_HLSL_FRAGMENT);
    return join(project, pixel);
  }
  const fragment = setCode({ ...project, language: 'glsl', stage: undefined }, 'Image', PLAIN_FRAGMENT);
  return join(project, fragment);
}
