// The package's Vite plugin: `import shader from './sky.glsl?wgsl'` gives `{ wgsl, reflection }`.
import type { Plugin } from 'vite';
import { type CompileOptions, compile } from './compile';
import { extensionOf, settledByName } from './extensions';
import { loadFull } from './modules';
import type { Diagnostic } from './types';

/** The file that an import asks for the WGSL of. */
function shaderFile(id: string): string | undefined {
  const [file, query] = id.split('?');
  return new URLSearchParams(query).has('wgsl') ? file : undefined;
}

const isBinary = (file: string): boolean => extensionOf(file) === 'spv';

function asLog({ message, help, location }: Diagnostic, file: string) {
  // A binary has no lines to point at.
  const loc =
    location === undefined || isBinary(file)
      ? undefined
      : { file, line: location.start.line, column: location.start.column - 1 };
  return { message: help ? `${message}\nhelp: ${help}` : message, id: file, loc };
}

/** `opt` is as for `compile`. The language and the stage follow from each file's extension, and then its text. */
export default function shaderscope({ opt }: Pick<CompileOptions, 'opt'> = {}): Plugin {
  return {
    name: 'shaderscope',
    enforce: 'pre',
    // The embed's worker loads parts of itself late, which a classic script cannot. Vite 8 then joins the
    // parts, and Vite 7 must be told to.
    config({ worker }) {
      if (this.meta.rolldownVersion || worker?.format === 'es') return undefined;
      return { worker: { rollupOptions: { output: { inlineDynamicImports: true } } } };
    },
    // Vite would read a binary as UTF-8, which loses bytes. Its assembly is text, and loses nothing.
    async load(id) {
      const file = shaderFile(id);
      if (!file || !isBinary(file)) return undefined;
      this.addWatchFile(file);
      const bytes = await process.getBuiltinModule('node:fs/promises').readFile(file);
      return { code: (await loadFull()).disassemble(bytes), moduleType: 'js' };
    },
    async transform(source, id) {
      const file = shaderFile(id);
      if (!file) return undefined;
      const { language: lang, stage } = settledByName(file);
      const { diagnostics, wgsl, reflection } = await compile(source, { lang, stage, opt });
      const error = diagnostics.find(({ severity }) => severity === 'error');
      if (error) this.error(asLog(error, file));
      for (const warning of diagnostics) this.warn(asLog(warning, file));
      return { code: `export default ${JSON.stringify({ wgsl, reflection })};`, map: null, moduleType: 'js' };
    },
  };
}
