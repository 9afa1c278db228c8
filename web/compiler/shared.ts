// The one compiler that the page, or every embed on a page, shares.
import { connect } from './client';
import workerPath from './worker?worker&url';

function startWorker(): Worker {
  const url = new URL(workerPath, import.meta.url);
  // Only this very form makes a user's bundler take the worker along.
  if (url.origin === location.origin)
    return new Worker(new URL('./worker', import.meta.url), { type: 'module' });
  // A worker must start from the page's own origin, and an embed may be served from another.
  const relay = new Blob([`import ${JSON.stringify(url)};`], { type: 'text/javascript' });
  return new Worker(URL.createObjectURL(relay), { type: 'module' });
}

export const ask = connect(startWorker);
