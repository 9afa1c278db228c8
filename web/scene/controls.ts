// A control for each uniform that the preview does not feed. The rest of the line that declares it
// may give a range, a first value and the word `color`: `uniform float speed; // 0..4 = 1.5`.

import type { Member } from '../compiler/types';
import type { Project } from '../project/model';
import { bindingsOf } from '../render/core/backend';
import { inputFor, restingValue } from '../render/core/inputs';
import { parseType } from '../render/core/layout';
import type { Scene } from '../render/core/scene';

/** A uniform with more components than this gets no control. */
const MOST_COMPONENTS = 16;
const NUMBER = String.raw`-?(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?`;
const RANGE = new RegExp(
  String.raw`(${NUMBER})\s*(?:\.\.+|to)\s*(${NUMBER})|\[\s*(${NUMBER})\s*,\s*(${NUMBER})\s*\]`,
);

export interface Control {
  name: string;
  kind: 'slider' | 'color' | 'toggle' | 'matrix';
  isWhole: boolean;
  min: number;
  max: number;
  initial: number[];
}

export function hexToColor(hex: string): number[] {
  return (hex.match(/[\da-f]{2}/gi) ?? []).map((pair) => Number.parseInt(pair, 16) / 255);
}

/** For each name that a line declares, what follows it on the first such line. */
function declarations(source: string): Map<string, string> {
  const found = new Map<string, string>();
  const lines = source.split('\n');
  const isUniform = (line: string) => /\buniform\b/.test(line);
  for (const line of [...lines.filter(isUniform), ...lines.filter((line) => !isUniform(line))]) {
    const [code = ''] = line.split('//');
    for (const { 1: name = '', index } of code.matchAll(/\b(\w+)\s*[[;,=:]/g)) {
      if (!found.has(name)) found.set(name, line.slice(index + name.length));
    }
  }
  return found;
}

function statedValue(note: string): number[] {
  const [, text = ''] = /=\s*(?:\w+\()?([^;)]*)/.exec(note) ?? [];
  const [hex] = /#[\da-f]{6,8}/i.exec(text) ?? [];
  if (hex) return [...hexToColor(hex), 1];
  const words = text.match(new RegExp(`true|false|${NUMBER}`, 'g')) ?? [];
  return words.map((word) => (word === 'true' ? 1 : Number(word) || 0));
}

/** Without a stated range, one from zero that has room for twice the stated value. */
function rangeOf(note: string, stated: number[], isWhole: boolean): [number, number] {
  const [min, max] =
    RANGE.exec(note.split('//')[1] ?? '')
      ?.slice(1)
      .filter(Boolean) ?? [];
  if (min && max) return [Number(min), Number(max)];
  const doubled = stated.map((value) => 2 * value);
  return [Math.min(0, ...doubled), Math.max(isWhole ? 10 : 1, ...doubled)];
}

function controlFor(member: Member, note: string): Control {
  const { scalar, rows, columns } = parseType(member.type);
  const isWhole = scalar !== 'float';
  const isColor = member.color || /colou?r|tint|#[\da-f]{6}/i.test(member.name + note);
  const canBeColor = !isWhole && rows >= 3 && member.count === undefined;
  const kind =
    columns > 1 ? 'matrix' : scalar === 'bool' ? 'toggle' : isColor && canBeColor ? 'color' : 'slider';

  const stated = statedValue(note);
  const [min, max] = rangeOf(note, stated, isWhole);
  const middle = isWhole ? Math.round((min + max) / 2) : (min + max) / 2;
  const initial = restingValue(member).map((resting, index) => {
    const usual = { slider: middle, color: [1, 0.6, 0.3, 1][index], toggle: 0, matrix: resting }[kind];
    return stated[stated.length === 1 && kind !== 'matrix' ? 0 : index] ?? usual ?? 0;
  });
  return { name: member.name, kind, isWhole, min, max, initial };
}

export function controlsOf(project: Project, scene: Scene): Control[] {
  const buffers = scene.passes.flatMap(bindingsOf).filter(({ kind }) => kind === 'uniform-buffer');
  const members = buffers
    .flatMap((buffer) => buffer.members ?? [])
    .filter((member) => !inputFor(member) && restingValue(member).length <= MOST_COMPONENTS);
  if (members.length === 0) return [];
  const notes = declarations(project.passes.map((pass) => pass.code).join('\n'));
  const distinct = new Map(members.map((member) => [member.name, member]));
  return [...distinct.values()].map((member) =>
    controlFor(member, notes.get(member.name.split('.').at(-1) ?? '') ?? ''),
  );
}

/** What the user set, where that still fits the uniform's type, and else the first value. */
export function controlValue({ name, initial }: Control, { uniforms }: Project): number[] {
  const chosen = Object.hasOwn(uniforms, name) ? uniforms[name] : undefined;
  return chosen?.length === initial.length ? chosen : initial;
}
