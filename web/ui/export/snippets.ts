// The HTML that puts a shared project in another page.
import { escapeHtml } from '../../project/markup';

export interface Embedding {
  title: string;
  /** A link's fragment, without its `#`. */
  fragment: string;
  panes: string[];
  isPaused: boolean;
}

export function siteAddress(path: string): string {
  return new URL(path, location.href).href;
}

const isPictureAlone = (panes: string[]): boolean => panes.join() === 'preview';

/** As wide as the page allows, even before the script has loaded. Code needs more height than a narrow page would give it. */
function sizeOf(panes: string[]): string {
  return `display: block; width: 100%; aspect-ratio: 16 / 9${isPictureAlone(panes) ? '' : '; min-height: 480px'}`;
}

/** The element takes these as attributes, and the iframe as its query. */
function settingsOf({ panes, isPaused }: Embedding): [string, string][] {
  const settings: [string, string][] = [];
  if (!isPictureAlone(panes)) settings.push(['panes', panes.join(' ')]);
  if (isPaused) settings.push(['paused', '']);
  return settings;
}

export function elementSnippet(embedding: Embedding): string {
  const attributes = settingsOf(embedding).map(([name, value]) => (value ? `${name}="${value}"` : name));
  attributes.push(`style="${sizeOf(embedding.panes)}"`, `src="#${embedding.fragment}"`);
  const script = `<script type="module" src="${escapeHtml(siteAddress('embed.js'))}"></script>`;
  return `${script}<shader-scope ${attributes.join(' ')}></shader-scope>`;
}

export function iframeSnippet(embedding: Embedding): string {
  const { title, fragment, panes } = embedding;
  const url = new URL(siteAddress(`frame.html#${fragment}`));
  url.search = new URLSearchParams(settingsOf(embedding)).toString();
  const style = `${sizeOf(panes)}; border: 0`;
  return `<iframe title="${escapeHtml(title)}" style="${style}" allowfullscreen src="${escapeHtml(url.href)}"></iframe>`;
}
