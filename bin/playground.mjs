#!/usr/bin/env node
// `npx shaderscope-playground [FILE] [PORT]` serves the built page on this computer only.
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { announcing } from './announce.mjs';
import { serve } from './serve.mjs';

/** Always the same, because the browser keeps a library for each port. */
const USUAL_PORT = 7421;

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(`${message}\nUsage: shaderscope-playground [FILE] [PORT]`);
  process.exit(2);
}

const words = process.argv.slice(2);
const ports = words.filter((word) => /^\d+$/.test(word));
const files = words.filter((word) => !ports.includes(word));
const [file] = files;
const port = Number(ports[0] ?? USUAL_PORT);
if (files.length > 1 || ports.length > 1) refuse('Give at most one file and one port.');
if (port < 1 || port > 65535) refuse('A port is a number from 1 to 65535.');
if (file !== undefined && !statSync(file, { throwIfNoEntry: false })?.isFile())
  refuse(`${file} is not a file.`);

const site = new URL('../dist/', import.meta.url);
/** @type {Parameters<typeof serve>[2]} */
const routes = {};
if (file !== undefined) {
  /** @type {typeof import('../web/compiler/disk.ts')} */
  const { followFile } = await import(new URL('disk.js', site).href);
  const { announce, listen } = announcing();
  followFile(file, announce);
  routes['/followed'] = listen;
}

serve({ '/': fileURLToPath(site) }, port, routes)
  .on('listening', () => console.log(`Shaderscope is at http://127.0.0.1:${port}/${file ? '?follow' : ''}`))
  .on('error', ({ message }) => {
    console.error(
      `${message}\nGive another port: ${['shaderscope-playground', ...files, port + 1].join(' ')}`,
    );
    process.exit(1);
  });
