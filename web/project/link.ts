// Reads links. The fragment is `v2.` and the deflated document in base64url, or `src=` and a file's address.
import { fromBase64 } from './base64';
import { FORMAT_VERSION, restore, SIZE_LIMIT, TOO_LARGE, TOO_NEW } from './format';
import { type Document, InputError } from './model';

/** How the link to a step of a lesson starts. `web/lessons/link.ts` reads the rest. */
export const STEP_LINK = '#course=';

export type Link = { kind: 'document'; document: Document } | { kind: 'file'; address: string };

/** Reads a fragment without its `#`. One that is no link of ours gives nothing. */
export async function decodeLink(fragment: string): Promise<Link | undefined> {
  if (fragment.startsWith('src=')) {
    return { kind: 'file', address: new URLSearchParams(fragment).get('src') ?? '' };
  }
  const [, version, text = ''] = /^v(\d+)\.([\w-]*)/.exec(fragment) ?? [];
  if (version === undefined) return undefined;
  if (Number(version) > FORMAT_VERSION) throw new InputError(TOO_NEW);
  return { kind: 'document', document: restore(await unpack(text)) };
}

async function unpack(text: string): Promise<unknown> {
  try {
    const packed = new Blob([fromBase64(text.replaceAll('-', '+').replaceAll('_', '/'))]);
    const stream = packed.stream().pipeThrough(new DecompressionStream('deflate'));
    return JSON.parse(await (await readWithinLimit(stream)).text());
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      'This link is cut short or damaged. Chat tools often cut long links: ask for the project file instead.',
    );
  }
}

/** Stops as soon as the stream passes the size limit, however much more it would give. */
export async function readWithinLimit(stream: ReadableStream<Uint8Array>): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = stream.getReader();
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > SIZE_LIMIT) {
      await reader.cancel();
      throw new InputError(TOO_LARGE);
    }
    chunks.push(next.value.slice());
  }
  return new Blob(chunks);
}
