// Server-sent events that keep the page up to date with one value.

/** @typedef {import('node:http').ServerResponse} Response */

export function announcing() {
  /** @type {Set<Response>} */
  const listeners = new Set();
  let latest = '';
  return {
    /** @param {unknown} value */
    announce(value) {
      latest = `data: ${JSON.stringify(value)}\n\n`;
      for (const listener of listeners) listener.write(latest);
    },

    /**
     * The value is the user's own, so no other site may read it. There is no CORS header, and a request under another
     * host's name, which that host could point at this computer, is refused.
     * @param {import('node:http').IncomingMessage} request
     * @param {Response} response
     */
    listen(request, response) {
      if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? '')) {
        response.writeHead(403).end();
        return;
      }
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
      response.write(latest);
      listeners.add(response);
      response.on('close', () => listeners.delete(response));
    },
  };
}
