import path from 'node:path';
import type { Rolldown } from 'vite';
import { defineConfig } from 'vitest/config';
import {
  bundledLicenses,
  earlyStart,
  manual,
  offlineWorker,
  recognizableWorkers,
  standalonePlayer,
  unbundledEntries,
} from './scripts/vite-plugins.ts';

const inWeb = (file: string) => path.join(import.meta.dirname, 'web', file);

/** Entries whose file names are fixed: `dist/embed.js` and the package's exports. `bin` imports `disk`. */
const MODULES = {
  embed: inWeb('ui/embed/element.tsx'),
  compile: inWeb('compiler/compile.ts'),
  vite: inWeb('compiler/vite.ts'),
  disk: inWeb('compiler/disk.ts'),
};

const EARLY = inWeb('ui/page/early.ts');

/**
 * Puts the code that the page starts with into a few files. They compress far better than the dozens that
 * come of splitting it wherever some late module needs a part.
 */
function firstChunk(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const users = new Set([id]);
  for (const user of users) for (const next of graph.getModuleInfo(user)?.importers ?? []) users.add(next);
  // The compiler is started before the large files have come.
  if (users.has(EARLY)) return id === EARLY ? 'early' : 'compiler';
  users.delete(id);
  // What also runs in Node stays apart from the DOM.
  if (users.has(MODULES.compile) || users.has(MODULES.vite)) return undefined;
  if (!users.has(inWeb('ui/page/main.tsx'))) return undefined;
  return users.has(MODULES.embed) ? 'preview' : users.has(inWeb('ui/embed/code.ts')) ? 'panes' : 'page';
}

const licenses = bundledLicenses();

export default defineConfig({
  root: 'web',
  base: './',
  cacheDir: '../node_modules/.vite',
  plugins: [
    standalonePlayer(),
    recognizableWorkers(),
    licenses.inPage,
    unbundledEntries(['compile', 'embed']),
    earlyStart('early'),
    manual(),
    offlineWorker(),
  ],
  // The dev server's scan for dependencies does not read this from tsconfig.json.
  optimizeDeps: { rolldownOptions: { transform: { jsx: { importSource: 'preact' } } } },
  worker: { format: 'es', plugins: () => [licenses.inWorker] },
  build: {
    outDir: '../dist',
    emptyOutDir: true,
    // Browsers with `light-dark()` and nested CSS.
    target: ['chrome123', 'firefox128', 'safari18'],
    // The package runs in Node too, where there is no document to preload into.
    modulePreload: false,
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: {
        index: inWeb('index.html'),
        frame: inWeb('frame.html'),
        deck: inWeb('examples/deck.html'),
        ...MODULES,
      },
      preserveEntrySignatures: 'allow-extension',
      output: {
        entryFileNames: ({ name }) => (name in MODULES ? '[name].js' : 'assets/[name]-[hash].js'),
        codeSplitting: {
          groups: [{ name: firstChunk, debugName: 'first' }],
          includeDependenciesRecursively: false,
        },
      },
    },
  },
  test: { root: import.meta.dirname, include: ['{web,tests}/**/*.test.ts'], testTimeout: 60_000 },
});
