// Markdown as lessons have it: GitHub's, with TeX between dollar signs.
import { Marked, type Token, type TokenizerExtension } from 'marked';

export interface Formula {
  type: 'formula';
  raw: string;
  text: string;
  isDisplayed: boolean;
}

const DISPLAYED = /^\$\$([^$]+)\$\$/;
/** Pandoc's rule, which leaves prices alone: no space just inside either dollar, and no digit after the second. */
const INLINE = /^\$([^$\s](?:[^$`]*[^$`\s\\])?)\$(?!\d)/;

function formulaAt(text: string, pattern: RegExp): Formula | undefined {
  const [raw, tex] = pattern.exec(text) ?? [];
  if (!raw || !tex) return undefined;
  return { type: 'formula', raw, text: tex.trim(), isDisplayed: pattern === DISPLAYED };
}

const FORMULAS: TokenizerExtension[] = [
  // As a block too, so that a line of a formula is not taken for a list or a heading.
  { name: 'formula', level: 'block', tokenizer: (text) => formulaAt(text, DISPLAYED) },
  {
    name: 'formula',
    level: 'inline',
    start: (text) => text.indexOf('$'),
    tokenizer: (text) => formulaAt(text, DISPLAYED) ?? formulaAt(text, INLINE),
  },
];

const markdown = new Marked({ extensions: FORMULAS });

/** A no-break space is easily typed after a `#`, and the line would then be no heading. */
export function tokensOf(text: string): Token[] {
  return markdown.lexer(text.replace(/^\ufeff/, '').replaceAll('\u00a0', ' '));
}

/** Visits each token, however deep it is in lists, tables and emphasis. */
export function walk(tokens: Token[], visit: (token: Token) => void): void {
  markdown.walkTokens(tokens, visit);
}

/** The words after the fence of a code block. Any other token has none. */
export function fenceWords(token: Token): string[] {
  return token.type === 'code' ? wordsOf(token.lang ?? '') : [];
}

export function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

/** Trimmed, and without the empty ones. */
export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

export function isHeading(token: Token, depth: number): token is Token & { text: string } {
  return token.type === 'heading' && token.depth === depth;
}
