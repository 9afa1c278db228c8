// The package's Vite plugin: `import shader from './sky.glsl?wgsl'` gives `{ wgsl, reflection }`.
import type { Plugin } from 'vite';
import { type CompileOptions, compile } from './compile';
import { settledByName } from './extensions';
import type { Diagnostic } from './types';

function asLog({ message, help, location }: Diagnostic, file: string) {
  const loc = location && { file, line: location.start.line, column: location.start.column - 1 };
  return { message: help ? `${message}\nhelp: ${help}` : message, id: file, loc };
}

/** `opt` is as for `compile`. The language and the stage follow from each file's extension, and then its text. */
export default function shaderscope({ opt }: Pick<CompileOptions, 'opt'> = {}): Plugin {
  return {
    name: 'shaderscope',
    enforce: 'pre',
    async transform(source, id) {
      const [file = '', query] = id.split('?');
      if (!new URLSearchParams(query).has('wgsl')) return undefined;
      const { language: lang, stage } = settledByName(file);
      const { diagnostics, wgsl, reflection } = await compile(source, { lang, stage, opt });
      const error = diagnostics.find(({ severity }) => severity === 'error');
      if (error) this.error(asLog(error, file));
      for (const warning of diagnostics) this.warn(asLog(warning, file));
      return { code: `export default ${JSON.stringify({ wgsl, reflection })};`, map: null, moduleType: 'js' };
    },
  };
}
