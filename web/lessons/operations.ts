// Counts the instructions of one kind in a listing. Names never count, so `%sqrt` is no square root.
import type { Listing } from '../compiler/types';

/** An instruction of the IR is its results, if it has any, and then its operation. */
const IR_INSTRUCTION = /^( +)(?:%.*? = )?([a-z_]\w*)/;

/** With `within`, only those count that are somewhere inside a construct of that kind. */
export function countInIr({ text, functions = [] }: Listing, operation: string, within?: string): number {
  const lines = text.split('\n');
  let count = 0;
  for (const { first, last } of functions) {
    // What a construct holds is indented further than the construct.
    let outerIndent = Number.POSITIVE_INFINITY;
    for (const line of lines.slice(first, last)) {
      const [, indent, name] = IR_INSTRUCTION.exec(line) ?? [];
      if (!indent) continue;
      const isInside = indent.length > outerIndent;
      if (!isInside) outerIndent = name === within ? indent.length : Number.POSITIVE_INFINITY;
      if (name === operation && (isInside || !within)) count++;
    }
  }
  return count;
}

/** `opcode` may also be an extended instruction, such as `FAbs`. */
export function countInSpirv({ text }: Listing, opcode: string): number {
  const words = text.replace(/"(?:[^"\\]|\\.)*"|;.*/g, '').split(/\s+/);
  return words.filter((word) => word === opcode).length;
}
