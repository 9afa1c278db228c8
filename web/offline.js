// The service worker, which keeps the site for use without a network. The build puts `BUILD` before this.

const PREFIX = `shaderscope ${self.registration.scope} `;
const CACHE = PREFIX + BUILD.version;
/** The full address of the site's assets, since the site may itself be inside a folder named `assets`. */
const ASSETS = `${self.registration.scope}assets/`;

/** @param {Request} request */
async function cached(request) {
  return (await caches.open(CACHE)).match(request, { ignoreSearch: true, ignoreVary: true });
}

/**
 * A file in `assets` never changes. Any other comes from the network first, so that updates show at once.
 * @param {Request} request
 */
async function respond(request) {
  if (request.url.startsWith(ASSETS)) return (await cached(request)) ?? fetch(request);
  return fetch(request).catch(async () => (await cached(request)) ?? Response.error());
}

async function dropOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

self.addEventListener('install', (event) => {
  const requests = BUILD.files.map((file) => new Request(file, { cache: 'no-cache' }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

// This waits until no tab runs an older build, which may yet need its own files.
self.addEventListener('activate', (event) => event.waitUntil(dropOlderBuilds()));

self.addEventListener('fetch', (event) => {
  const { method, url, headers } = event.request;
  // A stream of events lasts longer than a service worker may.
  if (headers.get('accept') === 'text/event-stream') return;
  if (method === 'GET' && url.startsWith(self.registration.scope)) event.respondWith(respond(event.request));
});
