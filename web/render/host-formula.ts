// Works out the size of a host's target from its formula, which the compiler has put in postfix order.
import type { Term } from '../compiler/types';

const OF_ONE: Record<string, (value: number) => number> = {
  floor: Math.floor,
  ceil: Math.ceil,
  round: Math.round,
  abs: Math.abs,
  sqrt: Math.sqrt,
  log2: Math.log2,
};

const OF_TWO: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  min: Math.min,
  max: Math.max,
  pow: Math.pow,
};

/** `numberFor` is given each name that follows a `$`. An empty formula has no value. */
export function evaluate(formula: Term[], numberFor: (name: string) => number): number | undefined {
  const stack: number[] = [];
  for (const term of formula) {
    if (typeof term === 'number') stack.push(term);
    else if (term.startsWith('$')) stack.push(numberFor(term.slice(1)));
    else {
      const last = stack.pop() ?? 0;
      stack.push(OF_ONE[term]?.(last) ?? OF_TWO[term]?.(stack.pop() ?? 0, last) ?? 0);
    }
  }
  return stack.pop();
}
