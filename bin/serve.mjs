// A static file server on loopback.
import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';

/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.webp': 'image/webp',
  '.wasm': 'application/wasm',
};

/**
 * Any site may read the files, so that a page served from elsewhere can use the embed.
 * @param {Record<string, string>} folders by the start of their addresses, which ends in `/`
 * @param {number} port
 * @param {Record<string, import('node:http').RequestListener>} routes answer for their addresses, in place of a file
 */
export function serve(folders, port, routes = {}) {
  return createServer((request, response) => {
    // Parsing resolves each `..`, and nothing is decoded afterwards, so no address leaves its folder.
    const address = new URL(`http://host/${request.url?.slice(1)}`).pathname.replace(/\/$/, '/index.html');
    const route = routes[address];
    if (route) return route(request, response);
    const [prefix = '', folder] = Object.entries(folders).find(([start]) => address.startsWith(start)) ?? [];
    const file = folder && path.join(folder, address.slice(prefix.length));
    if (!file || !isFile(file)) return response.writeHead(404).end();
    const headers = {
      'content-type': TYPES[path.extname(file)] ?? 'text/plain',
      'access-control-allow-origin': '*',
    };
    return createReadStream(file).pipe(response.writeHead(200, headers));
  }).listen(port, '127.0.0.1');
}

/** @param {string} file */
function isFile(file) {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
