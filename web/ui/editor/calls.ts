// Calls and signatures, read from text that may be half written.

export interface CallInProgress {
  name: string;
  /** Where the name starts. */
  from: number;
  /** Which argument the text ends in, from 0. */
  argument: number;
}

/** The innermost call that is still open at the end of `text`. */
export function enclosingCall(text: string): CallInProgress | undefined {
  let [depth, argument] = [0, 0];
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

export function parametersOf(signature: string): string[] | undefined {
  return /^[^(=#]*\((.*)\)$/.exec(signature)?.[1]?.split(', ');
}
