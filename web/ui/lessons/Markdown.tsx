// A lesson's prose. It is built as elements, so that any HTML in the file stays text.
import type { Token, Tokens } from 'marked';
import { type ComponentChild, createContext, h, type JSX } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Course, fileNameOf } from '../../lessons/course';
import type { Formula } from '../../lessons/markdown';
import { useLoaded } from '../widgets/hooks';

/** Where the relative links and the images of some prose lead. */
export const Origin = createContext<{ address?: string; images: Course['images'] }>({ images: {} });

const TAGS: Record<string, string> = {
  heading: 'h4',
  strong: 'strong',
  em: 'em',
  del: 'del',
  blockquote: 'blockquote',
  codespan: 'code',
  code: 'pre',
};

/** How the paragraph starts that sets a task. */
const TURN = '**Your turn';

/** The parser is given one entity at a time, such as `&times;`, and so never any markup. */
function withoutEntities(text: string): string {
  const decoded = (entity: string) => new DOMParser().parseFromString(entity, 'text/html').body.textContent;
  return text.replace(/&#?\w+;/g, (entity) => decoded(entity) || ' ');
}

function Tex({ formula: { text, raw, isDisplayed } }: { formula: Formula }): JSX.Element {
  const box = useRef<HTMLSpanElement>(null);
  const { value: temml, error } = useLoaded(() => import('temml'), []);
  useLayoutEffect(() => {
    if (!box.current) return;
    // Temml builds MathML elements. Without `trust`, it refuses the commands that add links, styles or images.
    if (temml) temml.default.render(text, box.current, { displayMode: isDisplayed, throwOnError: false });
    else box.current.textContent = raw;
  }, [temml, raw]);
  return <span ref={box} class={isDisplayed ? 'formula displayed' : 'formula'} title={error?.message} />;
}

function Link({ href, children }: { href: string; children: ComponentChild }): JSX.Element {
  const url = URL.parse(href, useContext(Origin).address);
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return <>{children}</>;
  return (
    <a href={url.href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** An image on a third site would tell that site who is reading, so it waits for a click. */
function Illustration({ href, text }: Tokens.Image): JSX.Element {
  const { address, images } = useContext(Origin);
  const [isAllowed, allow] = useState(false);
  const [hasFailed, setFailed] = useState(false);
  const name = fileNameOf(href);
  const given = !URL.canParse(href) && Object.hasOwn(images, name) ? images[name] : undefined;
  const url = given ? URL.parse(given, location.href) : URL.parse(href, address);
  if (hasFailed || !url || !/^(https?:|data:image\/)/.test(url.href)) {
    return (
      <span class="missing-image">{`${text} (the image ${name.slice(0, 60)} could not be loaded)`}</span>
    );
  }
  const isNear = [location.origin, URL.parse(address ?? '')?.origin].includes(url.origin);
  if (!given && url.protocol !== 'data:' && !isNear && !isAllowed) {
    return (
      <button type="button" class="quiet offer" onClick={() => allow(true)}>
        Load “{text}” from {url.host}
      </button>
    );
  }
  return (
    <img
      src={url.href}
      alt={text}
      loading="lazy"
      referrerpolicy="no-referrer"
      onError={() => setFailed(true)}
    />
  );
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  const row = (cells: Tokens.TableCell[]) =>
    h(
      'tr',
      {},
      cells.map((cell) => h(cell.header ? 'th' : 'td', { class: cell.align }, cell.tokens.map(render))),
    );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}

function render(token: Tokens.Generic): ComponentChild {
  const content = token.tokens?.map(render) ?? token.text ?? '';
  switch (token.type) {
    case 'list': {
      const items = (token as Tokens.List).items.map((item) => h('li', {}, item.tokens.map(render)));
      return token.ordered ? <ol start={token.start}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'paragraph':
      return <p class={token.raw.startsWith(TURN) ? 'turn' : undefined}>{content}</p>;
    case 'text':
      return token.tokens ? content : withoutEntities(token.text);
    case 'html':
      return token.text.replace(/<!--[\s\S]*?-->/g, '');
    case 'link':
      return <Link href={token.href}>{content}</Link>;
    case 'image':
      return <Illustration key={token.href} {...(token as Tokens.Image)} />;
    case 'formula':
      return <Tex formula={token as Formula} />;
    case 'table':
      return table(token as Tokens.Table);
    case 'br':
    case 'hr':
      return h(token.type, {});
    default: {
      const tag = TAGS[token.type];
      return tag ? h(tag, {}, content) : content;
    }
  }
}

export function Markdown({ tokens }: { tokens: Token[] }): JSX.Element {
  return <>{tokens.map(render)}</>;
}
