// A lesson's prose. It is built as elements, so that any HTML in the file stays text.
import type { Token, Tokens } from 'marked';
import { type ComponentChild, h, type JSX } from 'preact';

const TAGS: Record<string, string> = {
  paragraph: 'p',
  heading: 'h3',
  strong: 'strong',
  em: 'em',
  del: 'del',
  blockquote: 'blockquote',
  codespan: 'code',
  code: 'pre',
};

function render(token: Tokens.Generic): ComponentChild {
  const content = token.tokens?.map(render) ?? token.text ?? '';
  if (token.type === 'list') {
    const items = (token as Tokens.List).items.map((item) => h('li', {}, item.tokens.map(render)));
    return h(token.ordered ? 'ol' : 'ul', {}, items);
  }
  if (token.type === 'link' && /^https?:/.test(token.href)) {
    return h('a', { href: token.href, target: '_blank', rel: 'noreferrer' }, content);
  }
  if (token.type === 'table') return h('pre', {}, token.raw);
  const tag = TAGS[token.type];
  return tag ? h(tag, {}, content) : content;
}

export function Markdown({ tokens }: { tokens: Token[] }): JSX.Element {
  return <>{tokens.map(render)}</>;
}
