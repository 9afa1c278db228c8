// Writes the value of a uniform as an expression.
import type { PortLanguage } from '../compiler/compile';
import { type NumericType, parseType } from '../render/core/layout';
import type { Role, Uniform } from './preset';

/** An engine's expression for each role: two floats, and a vector of two for the size. */
export type Supplies = Record<Role, string>;

/** The fewest digits that give the same 32-bit float. */
export function shortest(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === Math.fround(value)) return rounded;
  }
  return value;
}

export function literal(value: number, scalar: NumericType['scalar']): string {
  if (scalar === 'bool') return String(value !== 0);
  if (scalar === 'int') return String(Math.trunc(value));
  if (scalar === 'uint') return `${Math.trunc(value)}u`;
  const text = String(shortest(value));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** The numbers of each element. A uniform that is no array has one. */
export function elementsOf({ glslType, count = 1, values }: Uniform): number[][] {
  const { rows, columns } = parseType(glslType);
  const size = rows * columns;
  const elementAt = (index: number) =>
    Array.from({ length: size }, (_, at) => values[index * size + at] ?? 0);
  return Array.from({ length: count }, (_, index) => elementAt(index));
}

/** The value that the uniform has in the preview. */
export function constantOf(uniform: Uniform, to: PortLanguage): string {
  const { type, glslType, count } = uniform;
  const { scalar } = parseType(glslType);
  const elements = elementsOf(uniform).map((numbers) => {
    const list = numbers.map((number) => literal(number, scalar)).join(', ');
    return numbers.length === 1 ? list : `${type}(${list})`;
  });
  const list = elements.join(', ');
  if (count === undefined) return list;
  if (to === 'hlsl') return `{ ${list} }`;
  return to === 'wgsl' ? `array(${list})` : `${type}[${count}](${list})`;
}

/** The engine's own value in the uniform's type, where the uniform has a role. */
export function suppliedTo({ role, type, glslType }: Uniform, supplies: Supplies): string | undefined {
  if (!role) return undefined;
  const { scalar, rows } = parseType(glslType);
  if (role === 'size' && rows === 3) return `${type}(${supplies.size}, 1.0)`;
  return scalar === 'float' ? supplies[role] : `${type}(${supplies[role]})`;
}

/** `float weights[4]`, as the languages of C's family declare it. */
export function declarator({ type, name, count }: Uniform): string {
  return count === undefined ? `${type} ${name}` : `${type} ${name}[${count}]`;
}

/** A global of HLSL, which unlike GLSL's may start from a uniform. */
export function hlslGlobal(uniform: Uniform, supplies: Supplies): string {
  return `static ${declarator(uniform)} = ${suppliedTo(uniform, supplies) ?? constantOf(uniform, 'hlsl')};`;
}

/** A global of WGSL. As a `const` it would make some arithmetic an error that in the source is not. */
export function wgslGlobal(uniform: Uniform): string {
  const { name, type, count, role } = uniform;
  const whole = count === undefined ? type : `array<${type}, ${count}>`;
  return `var<private> ${name}: ${whole}${role ? '' : ` = ${constantOf(uniform, 'wgsl')}`};`;
}

/** The statements that fill those of WGSL's globals that have a role. */
export function wgslAssignments(uniforms: Uniform[], supplies: Supplies): string[] {
  return uniforms
    .filter(({ role }) => role)
    .map((each) => `    ${each.name} = ${suppliedTo(each, supplies)};`);
}
