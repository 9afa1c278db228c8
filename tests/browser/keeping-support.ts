// What the tests of the library share: reading the store, dropping files, and filling the store up.
import { randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';
import { button, expect } from './support';

/** Too large for a link. Its middle pixel is green. */
export const LARGE_PNG = (() => {
  const side = 128;
  const data = randomBytes(4 * side * side);
  data.set([0, 255, 0, 255], 4 * (64 * side + 64));
  return PNG.sync.write({ width: side, height: side, data });
})();

export const footer = (page) => page.getByRole('contentinfo');
export const saved = (page) => expect(footer(page)).toContainText('Saved in this browser');
export const tab = (page, name) => page.getByRole('tab', { name, exact: true });
export const tile = (page, name) => page.locator('.channel', { hasText: name });

export async function openLibrary(page) {
  await button(page, 'Library').click();
  return page.getByRole('dialog', { name: 'Library' });
}

/** Each entry with its `project`, whose media are given without their bytes. */
export function storedEntries(page) {
  return page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    // To open it before the page has would create it with no stores.
    if ((await indexedDB.databases()).length === 0) return [];
    const database = await result(indexedDB.open('shaderscope'));
    const transaction = database.transaction(['entries', 'documents']);
    const entries = await result(transaction.objectStore('entries').getAll());
    const documents = await result(transaction.objectStore('documents').getAll());
    database.close();
    return entries.map((entry, index) => {
      const { project } = documents[index];
      const media = project.media.map(({ base64, ...rest }) => ({ ...rest, length: base64.length }));
      return { ...entry, project: { ...project, media } };
    });
  });
}

/** Each file is its name, its content and its type. */
export function drop(target, ...files) {
  const packed = files.map(([name, content, type = '']) => [
    name,
    Buffer.from(content).toString('base64'),
    type,
  ]);
  return target.evaluate((element, packed) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64, type] of packed) {
      dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name, { type }));
    }
    element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, packed);
}

/** Runs in the page. The store takes nothing more while `sessionStorage.isFull` is set. */
export function mayFillUp(): void {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...values) {
    if (sessionStorage.isFull) throw new DOMException('', 'QuotaExceededError');
    return put.apply(this, values);
  };
}

/** Runs in the page. No write ends before the page does. */
export function stallWrites(): void {
  const store = IDBDatabase.prototype.transaction;
  IDBDatabase.prototype.transaction = function (names, mode) {
    const transaction = store.call(this, names, mode);
    const keepBusy = () => {
      transaction.objectStore('entries').count().onsuccess = keepBusy;
    };
    if (mode === 'readwrite') keepBusy();
    return transaction;
  };
}

/** Runs in the page. Notices then stay, however slow the machine is: no wait of several seconds ever ends. */
export function keepNotices(): void {
  const { setTimeout: wait } = window;
  window.setTimeout = (work, delay, ...values) => (delay >= 5000 ? 0 : wait(work, delay, ...values));
}
