// Writes the links that link.ts reads.
import { toBase64 } from './base64';
import { FORMAT_VERSION, store } from './format';
import type { Document, Media } from './model';

/** Chat tools cut links past about this many characters. */
export const CHAT_LINK_LENGTH = 2000;
/** How many characters of media a link carries. */
const MEDIA_BUDGET = 48_000;

export interface EncodedLink {
  fragment: string;
  /** Media that did not fit. Their channels show a stand-in. */
  leftOut: Media[];
}

export async function encodeLink({ project, view }: Document): Promise<EncodedLink> {
  let used = 0;
  const media = project.media
    .toSorted((a, b) => a.base64.length - b.base64.length)
    .filter(({ base64 }) => {
      used += base64.length;
      return used <= MEDIA_BUDGET;
    });
  const json = new Blob([JSON.stringify(store({ project: { ...project, media }, view }))]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const text = toBase64(new Uint8Array(packed)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return {
    fragment: `v${FORMAT_VERSION}.${text}`,
    leftOut: project.media.filter((item) => !media.includes(item)),
  };
}

export function fileLink(address: string): string {
  return new URLSearchParams({ src: address }).toString();
}
