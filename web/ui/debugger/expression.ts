// Reads a watch or a breakpoint's condition: a GLSL expression with no effects, over the variables at a stop.
import { BINARY_OPERATORS, functionNamed, UNARY_OPERATORS } from './functions';
import { isShaped, partsOf, scalarOf, type Value, vectorOf } from './values';

export type Lookup = (name: string) => Value | undefined;
/** Throws where a name is unknown or a type does not fit. */
export type Expression = (lookup: Lookup) => Value;

const LONGEST = 500;
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?[uf]?|%\w+|\w+|[<>=!]=|&&|\|\||\S/g;
const LANE_LETTERS = ['xyzw', 'rgba', 'stpq'];

function fail(message: string): never {
  throw new Error(message);
}

function field(value: Value, name: string): Value {
  const member = value.type.members.findIndex(([own]) => own === name);
  if (member >= 0) return partsOf(value)[member] as Value;
  const letters = LANE_LETTERS.find((set) => set.includes(name.charAt(0))) ?? '';
  const missing = () => fail(`a \`${value.type.name}\` has no \`${name}\``);
  if (!isShaped(value.type) || name.length > 4) missing();
  return vectorOf(
    scalarOf(value.type),
    [...name].map((letter) => value.numbers[letters.indexOf(letter)] ?? missing()),
  );
}

function literal(token: string): Value | undefined {
  if (token === 'true' || token === 'false') return vectorOf('bool', [Number(token === 'true')]);
  if (!/^\.?\d/.test(token)) return undefined;
  const number = Number.parseFloat(token);
  if (/[.ef]/.test(token)) return vectorOf('float', [Math.fround(number)]);
  return vectorOf(token.endsWith('u') ? 'uint' : 'int', [number]);
}

class Parser {
  constructor(private readonly tokens: string[]) {}

  #take(token: string): boolean {
    return this.tokens[0] === token && this.tokens.shift() === token;
  }

  #expect(token: string): void {
    if (!this.#take(token)) fail(`expected \`${token}\``);
  }

  whole(): Expression {
    const expression = this.#binary(0);
    return this.tokens.length === 0 ? expression : fail(`unexpected \`${this.tokens[0]}\``);
  }

  #binary(level: number): Expression {
    const operators = BINARY_OPERATORS[level];
    if (!operators) return this.#unary();
    let left = this.#binary(level + 1);
    for (;;) {
      // After an operand, `%2` is a remainder and no value of the IR.
      if (/^%\w/.test(this.tokens[0] ?? '')) this.tokens.splice(0, 1, '%', this.tokens[0]?.slice(1) ?? '');
      const operate = Object.entries(operators).find(([token]) => this.#take(token))?.[1];
      if (!operate) return left;
      const [a, b] = [left, this.#binary(level + 1)];
      left = (lookup) => operate(a(lookup), b(lookup));
    }
  }

  #unary(): Expression {
    const operate = Object.entries(UNARY_OPERATORS).find(([token]) => this.#take(token))?.[1];
    if (!operate) return this.#postfix(this.#primary());
    const operand = this.#unary();
    return (lookup) => operate(operand(lookup));
  }

  #postfix(base: Expression): Expression {
    if (this.#take('.')) {
      const name = this.tokens.shift() ?? fail('expected a name');
      return this.#postfix((lookup) => field(base(lookup), name));
    }
    if (!this.#take('[')) return base;
    const index = this.#binary(0);
    this.#expect(']');
    return this.#postfix(
      (lookup) => partsOf(base(lookup))[index(lookup).numbers[0] ?? -1] ?? fail('the index is out of range'),
    );
  }

  #primary(): Expression {
    const token = this.tokens.shift() ?? fail('the expression stops short');
    const constant = literal(token);
    if (constant) return () => constant;
    if (token === '(') return this.#arguments()[0] as Expression;
    if (!/^%?\w/.test(token)) fail(`unexpected \`${token}\``);
    if (!this.#take('(')) return (lookup) => lookup(token) ?? fail(`there is no \`${token}\` here`);
    const [call, values] = [functionNamed(token), this.#arguments()];
    return (lookup) => call(...values.map((value) => value(lookup)));
  }

  #arguments(): Expression[] {
    const values = [this.#binary(0)];
    while (this.#take(',')) values.push(this.#binary(0));
    this.#expect(')');
    return values;
  }
}

/** Throws where the text is no expression. */
export function parseExpression(text: string): Expression {
  if (text.length > LONGEST) fail(`an expression may have ${LONGEST} characters`);
  return new Parser(text.match(TOKEN) ?? []).whole();
}
