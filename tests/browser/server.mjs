// Serves the built site from a sub-path, as a static host might, with the test pages beside it.
import { serve } from '../../bin/serve.mjs';

const FOLDERS = {
  '/some/path/': 'target/site',
  '/pages/': 'tests/browser/pages',
  '/three/': 'node_modules/three/build',
  '/reveal/': 'node_modules/reveal.js/dist',
};

serve(FOLDERS, Number(process.argv[2]));
