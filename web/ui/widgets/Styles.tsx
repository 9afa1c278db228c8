// Styles that are downloaded with a tool, and not with the page. A `<link>` would not reach into an embed.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const sheets = new Map<string, CSSStyleSheet>();

/** Adds the styles, once, to the document or the shadow root that holds the node. */
function adoptStyles(node: Node, css: string): void {
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  const root = node.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return;
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}

/** `css` is the text of a file that is imported with `?inline`. */
export function Styles({ css }: { css: string }): JSX.Element {
  const anchor = useRef<HTMLTemplateElement>(null);
  useLayoutEffect(() => {
    if (anchor.current) adoptStyles(anchor.current, css);
  }, [css]);
  return <template ref={anchor} />;
}
