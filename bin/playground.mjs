#!/usr/bin/env node
// `npx shaderscope-playground [PORT]` serves the built page on this computer only.
import { fileURLToPath } from 'node:url';
import { serve } from './serve.mjs';

/** Always the same, because the browser keeps a library for each port. */
const USUAL_PORT = 7421;

const port = Number(process.argv[2] ?? USUAL_PORT);
if (!Number.isInteger(port) || port < 1 || port > 65535) {
  console.error('Usage: shaderscope-playground [PORT]');
  process.exit(2);
}

serve({ '/': fileURLToPath(new URL('../dist', import.meta.url)) }, port)
  .on('listening', () => console.log(`Shaderscope is at http://127.0.0.1:${port}/`))
  .on('error', ({ message }) => {
    console.error(`${message}\nGive another port: shaderscope-playground ${port + 1}`);
    process.exit(1);
  });
