// Tells, from text that is half written, whether the next word is a new name. Nothing that exists can complete it.

/** In GLSL and SkSL, the words after which an existing name or a type comes. After any other, a new name does. */
const LEADING_WORDS = new Set(
  `return else do case const in out inout uniform buffer shared attribute varying precision highp mediump lowp
  flat smooth noperspective centroid sample patch invariant precise readonly writeonly coherent restrict volatile
  inline noinline static groupshared typedef row_major column_major nointerpolation`.split(/\s+/),
);
const STATEMENT = /^\s*(?:return|else|do|case)\b/;
const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;
/** A line that is a directive, and those that a backslash joins to it. */
const DIRECTIVES = /^[ \t]*#(?:.*\\\n)*.*\n/gm;
const OPEN_DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:.*\\\n)*.*)(?![\s\S])/m;
/** What stands for a pair of brackets and all that is between them. */
const GROUP = '…';

/** Replaces each closed pair of brackets that `pair` finds, innermost first, so that only open ones remain. */
function withoutGroups(text: string, pair: RegExp): string {
  let shorter = text;
  while (shorter.search(pair) >= 0) shorter = shorter.replace(pair, GROUP);
  return shorter;
}

/** After the comma of `float a = 1.0, `, also in the head of a `for`. */
function continuesDeclaration(code: string): boolean {
  const flat = withoutGroups(code, /\([^()]*\)|\[[^[\]]*\]|=\s*\{[^{}]*\}/g);
  const statement = /(?:^|[;{}]|\bfor\s*\()([^;{}([]*),\s*$/.exec(flat)?.[1] ?? '';
  return /^\s*[a-z_]\w*[\s…]+[a-z_]/i.test(statement) && !STATEMENT.test(statement);
}

function declaresInC(code: string): boolean {
  // The type is on the same line: a word on the line before may only lack its semicolon.
  const word = /\b([a-z_]\w*)(?:[ \t]*\[[^\]]*\][ \t]*|[ \t]+)$/i.exec(code)?.[1];
  if (word) return !LEADING_WORDS.has(word);
  const namesInstance = /\b(?:struct|uniform|buffer|in|out)\s+\w*\s*\{[^{}]*\}[ \t]*$/.test(code);
  return namesInstance || continuesDeclaration(code);
}

function declaresWithPreprocessor(text: string): boolean {
  const code = text.replace(DIRECTIVES, '\n');
  const [, directive, rest = ''] = OPEN_DIRECTIVE.exec(code) ?? [];
  if (directive === undefined) return declaresInC(code);
  if (directive !== 'define') return false;
  const isInHead = /^\s*(?:\w+\([^)]*)?$/.test(rest);
  return isInHead || declaresInC(rest.replace(/^\s*\w+(?:\([^)]*\))?/, ''));
}

function declaresInWgsl(code: string): boolean {
  if (/\b(?:(?:let|var|const|override|fn|struct|alias)\s+|var\s*<[^<>]*>\s*)$/.test(code)) return true;
  const list = /\b(?:fn\s+\w+\s*\(|struct\s+\w+\s*\{)([^{};]*)$/.exec(code)?.[1];
  if (list === undefined) return false;
  // Among parameters or members, a name comes first or after a comma, and only attributes stand before it.
  const flat = withoutGroups(list, /\([^()]*\)|<[^<>]*>/g);
  return !/[()<]/.test(flat) && /(?:^|,)\s*(?:@\w+\s*…\s*|@\w+\s+)*$/.test(flat);
}

/** `before` is the text up to the start of the word. */
export function isDeclaring(before: string, isWgsl: boolean): boolean {
  const code = before.replace(COMMENTS, ' ');
  return isWgsl ? declaresInWgsl(code) : declaresWithPreprocessor(code);
}
