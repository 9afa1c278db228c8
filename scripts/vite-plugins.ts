// The parts of the site that an ordinary bundle cannot give.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build, type HtmlTagDescriptor, type Plugin, type Rolldown } from 'vite';
import { javaScriptLicenses } from './licenses.mjs';
import { manualFiles } from './manual.ts';
import { root } from './shell.mjs';

/** Provides `virtual:standalone`: the renderer, bundled whole, as a string for exported HTML files. */
export function standalonePlayer(): Plugin {
  const id = 'virtual:standalone';
  return {
    name: 'standalone-player',
    resolveId: (source) => (source === id ? `\0${id}` : undefined),
    async load(resolved) {
      if (resolved !== `\0${id}`) return undefined;
      const input = path.join(root, 'web/render/standalone.ts');
      const { output } = (await build({
        configFile: false,
        logLevel: 'warn',
        build: {
          write: false,
          modulePreload: false,
          rolldownOptions: { input, output: { codeSplitting: false } },
        },
      })) as Rolldown.RolldownOutput;
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** Puts the manual in the site's folder `manual`, and has the dev server answer for it too. */
export function manual(): Plugin {
  return {
    name: 'manual',
    generateBundle() {
      for (const [name, source] of manualFiles()) {
        this.emitFile({ type: 'asset', fileName: `manual/${name}`, source });
      }
    },
    configureServer({ middlewares }) {
      middlewares.use('/manual', ({ url = '' }, response, next) => {
        const text = manualFiles().get(url.slice(1));
        if (text === undefined) next();
        else response.setHeader('content-type', MEDIA_TYPES[path.extname(url)] ?? 'text/plain').end(text);
      });
    },
  };
}

/** Writes `offline.js`, the service worker, with the list of the files that it keeps. */
export function offlineWorker(): Plugin {
  return {
    name: 'offline-worker',
    enforce: 'post',
    generateBundle(_, bundle) {
      // The name of a file in `assets` holds a hash of its content, but that of a page of the manual does not.
      const files = ['./', ...Object.keys(bundle).sort()];
      const hash = createHash('sha256').update(files.join());
      for (const text of manualFiles().values()) hash.update(text);
      const version = hash.digest('hex').slice(0, 16);
      const worker = readFileSync(path.join(root, 'web/offline.js'), 'utf8');
      const source = `const BUILD = ${JSON.stringify({ version, files })};\n${worker}`;
      this.emitFile({ type: 'asset', fileName: 'offline.js', source });
    },
  };
}

/**
 * Writes `NAME.jsx` beside each of the package's browser entries, for package.json to offer to dev servers.
 * Vite 7's bundles a dependency's `.js` entry into its own cache, far from the wasm and the worker that the
 * code finds by `import.meta.url`. An entry with any other extension it serves where it is.
 */
export function unbundledEntries(names: string[]): Plugin {
  return {
    name: 'unbundled-entries',
    generateBundle() {
      for (const name of names) {
        this.emitFile({ type: 'asset', fileName: `${name}.jsx`, source: `export * from './${name}.js';\n` });
      }
    },
  };
}

/** Writes the licences of the bundled packages. Vite's own list leaves out those that only a worker uses. */
export function bundledLicenses(): { inPage: Plugin; inWorker: Plugin } {
  const files: string[] = [];
  const inWorker: Plugin = {
    name: 'bundled-licenses',
    renderChunk: (_, { moduleIds }) => void files.push(...moduleIds),
  };
  const inPage: Plugin = {
    ...inWorker,
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'licenses/javascript.md', source: javaScriptLicenses(files) });
    },
  };
  return { inPage, inWorker };
}

/**
 * Spells the start of a worker as `new Worker(new URL('./file.js', import.meta.url)`, which Vite disguises.
 * Only by that form does a user's bundler know to bundle the embed's worker, with the files that it loads.
 */
export function recognizableWorkers(): Plugin {
  const disguised =
    /new Worker\(new URL\(new URL\(.([\w.-]+).,import\.meta\.url\)\.href,..\+import\.meta\.url\)/g;
  return {
    name: 'recognizable-workers',
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== 'chunk') continue;
        file.code = file.code.replace(disguised, 'new Worker(new URL("./$1",import.meta.url)');
      }
    },
  };
}

/**
 * Has the playground's HTML ask for all its first scripts at once, and run the chunk `name` as soon as that has
 * come. Vite would run nothing until all had.
 */
export function earlyStart(name: string): Plugin {
  return {
    name: 'early-start',
    transformIndexHtml(_, { path: page, bundle, chunk }) {
      if (page !== '/index.html' || !chunk) return undefined;
      const files = new Set(chunk.imports);
      const tags: HtmlTagDescriptor[] = [];
      for (const file of files) {
        const imported = bundle?.[file] as Rolldown.OutputChunk;
        for (const next of imported.imports) files.add(next);
        const address = `./${file}`;
        if (imported.name === name)
          tags.push({
            tag: 'script',
            attrs: { type: 'module', async: true, src: address },
            injectTo: 'head',
          });
        else tags.push({ tag: 'link', attrs: { rel: 'modulepreload', href: address }, injectTo: 'head' });
      }
      return tags;
    },
  };
}
