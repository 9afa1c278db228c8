import 'shaderscope/embed';
import { type CompileOptions, compile } from 'shaderscope';
import sky from './sky.glsl?wgsl';

function show(id: string, text: string | undefined): void {
  document.getElementById(id)?.replaceChildren(text ?? '');
}

// @ts-expect-error The types have arrived, so a wrong option is an error.
({ lang: 'cobol' }) satisfies CompileOptions;

show('imported', `${sky.reflection.entryPoints[0]?.stage}\n${sky.wgsl}`);
show('compiled', (await compile('@compute @workgroup_size(1) fn main() {}')).wgsl);
show('pixel', (await document.querySelector('shader-scope')?.snapshot({ width: 1, height: 1 }))?.data.join());
