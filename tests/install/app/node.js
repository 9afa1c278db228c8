import { readFileSync } from 'node:fs';
import { compile } from 'shaderscope';
import 'shaderscope/embed';

const sky = await compile(readFileSync('sky.glsl', 'utf8'), { lang: 'shadertoy', opt: 2 });
const fromWgsl = await compile('@compute @workgroup_size(1) fn main() {}');
console.log(sky.wgsl, fromWgsl.wgsl);
