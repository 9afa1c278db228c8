// Calls and signatures, read from text that may be half written.

export interface CallInProgress {
  name: string;
  /** Where the name starts. */
  from: number;
  /** Which argument the text ends in, from 0. */
  argument: number;
}

/** One of WGSL's names that take a list in angle brackets, and that list, with no other inside it. */
const TEMPLATE = /\b(array|atomic|bitcast|ptr|vec\d|mat\dx\d|texture_\w+)<[^<>;{}]*>/g;

/** Puts spaces in place of each such list, since its commas part no arguments. */
function withoutTemplates(text: string): string {
  let blanked = text;
  while (blanked.search(TEMPLATE) >= 0) {
    blanked = blanked.replace(TEMPLATE, (whole, name: string) => name.padEnd(whole.length));
  }
  return blanked;
}

/** The innermost call that is still open at the end of `code`. */
export function enclosingCall(code: string): CallInProgress | undefined {
  const text = withoutTemplates(code);
  let depth = 0;
  let argument = 0;
  for (let at = text.length - 1; at >= 0 && !';{}'.includes(text.charAt(at)); at--) {
    if (text[at] === ')') depth++;
    else if (text[at] === ',' && depth === 0) argument++;
    else if (text[at] === '(' && depth > 0) depth--;
    else if (text[at] === '(') {
      const callee = /\b([a-z_]\w*)\s*$/i.exec(text.slice(0, at));
      if (callee?.[1]) return { name: callee[1], from: callee.index, argument };
      argument = 0;
    }
  }
  return undefined;
}

/** Nothing, where the signature is not that of a function. In WGSL, a result follows the parameters. */
export function parametersOf(signature: string): string[] | undefined {
  const list = /^[^(=#]*\((.*)\)(?: -> .*)?$/.exec(signature)?.[1];
  if (list === undefined) return undefined;
  let from = 0;
  return withoutTemplates(list)
    .split(', ')
    .map(({ length }) => {
      const parameter = list.slice(from, from + length);
      from += length + ', '.length;
      return parameter;
    });
}
