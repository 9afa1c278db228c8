// The gallery. After a change to an example, `npm run thumbnails` draws its picture again.
import type { Language } from '../compiler/types';
import { channelOf, newProject } from '../project/edit';
import type { Input, Pass, PassName, Project } from '../project/model';
import { FIRST_EXAMPLE } from './first';

const FILES = import.meta.glob<string>('./*.{glsl,vert,frag,fs,comp,sksl,wgsl,hlsl}', {
  eager: true,
  query: '?raw',
  import: 'default',
});

export interface Example {
  id: string;
  language: Language;
  about: string;
  project: Project;
}

function pass(name: PassName, file: string, ...inputs: Input[]): Pass {
  return { name, code: FILES[`./${file}`] ?? '', channels: inputs.map(channelOf) };
}

function example(
  title: string,
  language: Language,
  about: string,
  passes: Pass[],
  fields?: Partial<Project>,
): Example {
  return {
    id: title.toLowerCase().replace(' ', '-'),
    language,
    about,
    project: newProject('', { title, passes, ...fields }),
  };
}

const BUFFER_A: Input = { kind: 'pass', pass: 'Buffer A' };
const WOOD: Input = { kind: 'texture', texture: 'wood' };

export const EXAMPLES: Example[] = [
  example('Aurora', 'shadertoy', 'Northern lights over a lake', FIRST_EXAMPLE.passes),
  example('Clay', 'shadertoy', 'A ray marcher, and much to inline', [pass('Image', 'clay.glsl')]),
  example('Ink', 'shadertoy', 'A buffer that reads itself', [
    pass('Image', 'ink.glsl', BUFFER_A),
    pass('Common', 'ink.common.glsl'),
    pass('Buffer A', 'ink.buffer.glsl', BUFFER_A),
  ]),
  example('Orb', 'shadertoy', 'Refraction of a cube map', [pass('Image', 'orb.glsl')]),
  example('Chimes', 'shadertoy', 'One tune, seen and heard', [
    pass('Image', 'chimes.glsl'),
    pass('Common', 'chimes.common.glsl'),
    pass('Sound', 'chimes.sound.glsl'),
  ]),
  example('Julia', 'glsl', 'Sliders made from uniforms', [pass('Image', 'julia.frag')]),
  example(
    'Coil',
    'glsl',
    'A vertex shader on a mesh',
    [pass('Image', 'coil.frag'), pass('Vertex', 'coil.vert')],
    {
      mesh: 'torus',
    },
  ),
  example('Cells', 'glsl', 'A compute shader writes an image', [pass('Image', 'cells.comp')]),
  example('Echo', 'glsl', 'ISF: controls and passes from a header', [pass('Image', 'echo.fs')]),
  example('Blinds', 'glsl', 'gl-transitions: from one picture to another', [pass('Image', 'blinds.glsl')]),
  example('Dawn', 'sksl', 'A gradient for an app', [pass('Image', 'dawn.sksl')]),
  example('Ripple', 'sksl', 'An effect on a child shader', [
    pass('Image', 'ripple.sksl', { kind: 'texture', texture: 'grid' }),
  ]),
  example('Spinner', 'sksl', 'Premultiplied alpha', [pass('Image', 'spinner.sksl')]),
  example('Rings', 'hlsl', 'A pixel shader with a cbuffer', [pass('Image', 'rings.hlsl')]),
  example('Banner', 'hlsl', 'A vertex and a pixel shader in one file', [pass('Image', 'banner.hlsl')], {
    mesh: 'torus',
  }),
  example('Weave', 'wgsl', 'WGSL in, and WGSL out', [pass('Image', 'weave.wgsl')]),
  example('Triangle', 'wgsl', 'A vertex and a fragment function', [pass('Image', 'triangle.wgsl')]),
  example(
    'Boids',
    'wgsl',
    'A kernel moves them, and instances draw them',
    [
      pass('Image', 'boids.wgsl'),
      pass('Common', 'boids.common.wgsl'),
      pass('Compute A', 'boids.compute.wgsl'),
    ],
    { language: 'wgsl', buffers: [{ name: 'flock', length: 600, start: 'random', swapsWith: 'moved' }] },
  ),
  example(
    'Life',
    'wgsl',
    'Two buffers that swap',
    [{ ...pass('Image', 'life.wgsl'), kernels: [{ name: 'advance', size: [128, 72, 1] }] }],
    { buffers: [{ name: 'cells', length: 128 * 72, start: 'random', swapsWith: 'next_cells' }] },
  ),
  example('Prefix sum', 'wgsl', 'Three kernels and workgroup memory', [pass('Image', 'prefix-sum.wgsl')], {
    buffers: [
      { name: 'numbers', length: 4096, start: 'random', range: [-4, 4] },
      { name: 'sums', length: 4096 },
    ],
  }),
  example('Histogram', 'glsl', 'Atomics count a picture’s colours', [
    pass('Image', 'histogram.frag', WOOD),
    pass('Compute A', 'histogram.clear.comp'),
    pass('Compute B', 'histogram.count.comp', WOOD),
  ]),
];
