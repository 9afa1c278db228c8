// Turns the Markdown of docs/ into the pages of the site's manual.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Marked, type Token, type Tokens } from 'marked';
import { root } from './shell.mjs';

/** These lead the list of pages, and the rest follow by name. The first is the manual's index. */
const LEADING = [
  'guide.md',
  'keys.md',
  'files.md',
  'compute.md',
  'hosts.md',
  'explorer.md',
  'lessons.md',
  'porting.md',
  'presets.md',
  'costs.md',
  'command-line.md',
  'editors.md',
  'glsl.md',
  'sksl.md',
];

interface Page {
  /** The Markdown file, from the repository's root. */
  file: string;
  address: string;
  markdown: string;
  title: string;
  sections: string[];
}

const read = (file: string) => readFileSync(path.join(root, file), 'utf8');
const escaped = (text: string) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const isHeading = (token: Token): token is Tokens.Heading => token.type === 'heading';

/** As GitHub makes it, so that one link serves in both places. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

function readPage(file: string, index: number): Page {
  const markdown = read(file);
  const headings = new Marked().lexer(markdown).filter(isHeading);
  const title = headings[0]?.text;
  if (!title) throw new Error(`${file} needs a heading, which the manual takes for its title.`);
  const name = index === 0 ? 'index' : path.basename(file, '.md').toLowerCase();
  const sections = headings.filter(({ depth }) => depth === 2).map(({ text }) => text);
  return { file, address: `${name}.html`, markdown, title, sections };
}

/** Where a link of `from` leads in the manual. One to the source code leads nowhere, since the site has none. */
function addressOf(href: string, from: Page, pages: Page[]): string | undefined {
  if (/^(https?:|#)/.test(href)) return href;
  const [target = '', anchor] = href.split('#');
  const file = path.posix.join(path.posix.dirname(from.file), target);
  const page = pages.find((other) => other.file === file);
  return page && anchor ? `${page.address}#${anchor}` : page?.address;
}

function contentOf(page: Page, pages: Page[]): string {
  const marked = new Marked({
    renderer: {
      html: ({ text }) => escaped(text),
      heading({ depth, text, tokens }) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        const address = addressOf(href, page, pages);
        const words = this.parser.parseInline(tokens);
        return address ? `<a href="${escaped(address)}">${words}</a>` : words;
      },
    },
  });
  return marked.parse(page.markdown, { async: false });
}

function navigationOf(current: Page, pages: Page[]): string {
  const label = (heading: string) => escaped(heading.replaceAll('`', ''));
  const sections = current.sections.map((text) => `<li><a href="#${anchorOf(text)}">${label(text)}</a></li>`);
  const items = pages.map(({ address, title }) =>
    address === current.address
      ? `<li><a href="${address}" aria-current="page">${label(title)}</a><ul>${sections.join('')}</ul></li>`
      : `<li><a href="${address}">${label(title)}</a></li>`,
  );
  return `<ul>${items.join('\n')}</ul>`;
}

function htmlOf(page: Page, pages: Page[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(page.title)} · Shaderscope</title>
<link rel="icon" href="logo.svg">
<link rel="stylesheet" href="manual.css">
<script src="theme.js"></script>
<nav aria-label="Manual">
<a class="home" href="../" title="Open the playground"><img src="logo.svg" alt="" width="24" height="24">Shaderscope</a>
${navigationOf(page, pages)}
</nav>
<main>
${contentOf(page, pages)}</main>
</html>
`;
}

/** The text of each file of the manual's folder, by its name. */
export function manualFiles(): Map<string, string> {
  const found = readdirSync(path.join(root, 'docs')).filter((name) => name.endsWith('.md'));
  const names = [...new Set([...LEADING, ...found.sort()])];
  const pages = [...names.map((name) => `docs/${name}`), 'CONTRIBUTING.md'].map(readPage);
  return new Map([
    ...pages.map((page): [string, string] => [page.address, htmlOf(page, pages)]),
    ['manual.css', read('web/ui/styles/theme.css') + read('web/manual/manual.css')],
    ['theme.js', read('web/manual/theme.js')],
    ['logo.svg', read('web/ui/page/logo.svg')],
  ]);
}
