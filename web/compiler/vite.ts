// The package's Vite plugin: `import shader from './sky.glsl?wgsl'` gives `{ wgsl, reflection }`.
import type { Plugin } from 'vite';
import { type CompileOptions, compile } from './compile';
import { extensionOf, settledByName } from './extensions';
import { loadFull } from './modules';
import { decodeText } from './text';
import type { Diagnostic } from './types';

/** The file that an import asks for the WGSL of. */
function shaderFile(id: string): string | undefined {
  const [file, query] = id.split('?');
  return new URLSearchParams(query).has('wgsl') ? file : undefined;
}

const isBinary = (file: string): boolean => extensionOf(file) === 'spv';

/** `included` has the file on disk for each name that an `#include` found. */
function asLog({ message, help, location }: Diagnostic, main: string, included: Map<string, string>) {
  const file = included.get(location?.file ?? '') ?? main;
  // A binary has no lines to point at.
  const loc =
    location === undefined || isBinary(file)
      ? undefined
      : { file, line: location.start.line, column: location.start.column - 1 };
  return { message: help ? `${message}\nhelp: ${help}` : message, id: file, loc };
}

/** `opt` is as for `compile`. The language and the stage follow from each file's extension, and then its text. */
export default function shaderscope({ opt }: Pick<CompileOptions, 'opt'> = {}): Plugin {
  const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
  const { posix } = process.getBuiltinModule('node:path');
  /** For each shader that has an error, the files that could mend it. Vite does not watch a failed import's. */
  const awaited = new Map<string, string[]>();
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
      const bytes = readFileSync(file);
      return { code: (await loadFull()).disassemble(bytes), moduleType: 'js' };
    },
    async transform(source, id) {
      const file = shaderFile(id);
      if (!file) return undefined;
      const { language: lang, stage } = settledByName(file);
      const included = new Map<string, string>();
      const tried: string[] = [];
      const include = async (name: string): Promise<string | undefined> => {
        const beside = posix.join(posix.dirname(file), name);
        // Vite knows packages, aliases and paths from the site's root.
        const found = existsSync(beside) ? beside : (await this.resolve(name, file))?.id;
        tried.push(found ?? beside);
        if (!found || !existsSync(found)) return undefined;
        this.addWatchFile(found);
        included.set(name, found);
        return decodeText(readFileSync(found));
      };
      const { diagnostics, wgsl, reflection } = await compile(source, { lang, stage, opt, include });
      const error = diagnostics.find(({ severity }) => severity === 'error');
      awaited.set(file, error ? tried : []);
      if (error) this.error(asLog(error, file, included));
      for (const warning of diagnostics) this.warn(asLog(warning, file, included));
      return { code: `export default ${JSON.stringify({ wgsl, reflection })};`, map: null, moduleType: 'js' };
    },
    hotUpdate({ file }) {
      if ([...awaited.values()].flat().includes(file)) this.environment.hot.send({ type: 'full-reload' });
    },
  };
}
