// A control for each uniform that the preview does not feed, or whose comment asks for one.

import type { HostControl, Member } from '../compiler/types';
import { tabsOf } from '../project/edit';
import type { Project } from '../project/model';
import { bindingsOf } from '../render/core/backend';
import { inputFor, restingValue, wasFedInVersion1 } from '../render/core/inputs';
import { parseType } from '../render/core/layout';
import type { Scene } from '../render/core/scene';
import { type Declaration, declarations, type Hint, readHint, readVersion1Hint, standsAlone } from './hints';

/** A uniform with more components than this keeps its first value. */
const MOST_COMPONENTS = 16;
const FIRST_COLOR = [1, 0.6, 0.3, 1];

/** A range and a first value that show something, for a float whose line gives neither. */
const BY_NAME: [names: RegExp, range: [number, number], value: number[]][] = [
  [/scale$|zoom|intensity|exposure/i, [0, 2], [1]],
  [/offset|translat/i, [-1, 1], [0]],
  [/(light|sun).*dir/i, [-1, 1], [-0.4, -0.6, -0.7, 0]],
  [/(light|sun).*pos/i, [-5, 5], [2, 3, 4, 1]],
  [/shininess/i, [1, 128], [32]],
];

export interface Control {
  name: string;
  /** A `hidden` one has too many components to show. */
  kind: 'slider' | 'color' | 'toggle' | 'matrix' | 'menu' | 'event' | 'hidden';
  /** What a host calls it, where that is not its name. */
  label?: string;
  choices?: HostControl['choices'];
  isWhole: boolean;
  min: number;
  max: number;
  initial: number[];
}

function kindOf(member: Member, hint: Hint, isLegacy: boolean): Control['kind'] {
  const { scalar, rows, columns } = parseType(member.type);
  if (columns > 1) return 'matrix';
  if (scalar === 'bool') return 'toggle';
  if (scalar !== 'float' || rows < 3 || member.count !== undefined) return 'slider';
  if (hint.range && !isLegacy) return 'slider';
  return member.color || hint.isColor || /colou?r|tint/i.test(member.name) ? 'color' : 'slider';
}

export function controlFor(member: Member, hint: Hint, isLegacy = false): Control {
  const { scalar, rows } = parseType(member.type);
  const isWhole = scalar !== 'float';
  const kind = kindOf(member, hint, isLegacy);
  const { stated } = hint;
  const mayGuess = kind === 'slider' && !isLegacy && !isWhole && !hint.range && stated.length === 0;
  const [, usualRange, usual = []] = (mayGuess && BY_NAME.find(([names]) => names.test(member.name))) || [];

  // Without a range, one from zero that has room for twice the stated value.
  const doubled = stated.map((value) => 2 * value);
  const roomy = [Math.min(0, ...doubled), Math.max(isWhole ? 10 : 1, ...doubled)] as const;
  const [min, max] = hint.range ?? usualRange ?? roomy;
  const middle = isWhole ? Math.round((min + max) / 2) : (min + max) / 2;
  const initial = restingValue(member).map((resting, index) => {
    const given = stated[stated.length === 1 && kind !== 'matrix' ? 0 : index];
    if (given !== undefined) return given;
    if (kind === 'color') return FIRST_COLOR[index] ?? 0;
    return kind === 'slider' ? (usual[(index % rows) % usual.length] ?? middle) : resting;
  });
  const isHidden = initial.length > MOST_COMPONENTS;
  return { name: member.name, kind: isHidden ? 'hidden' : kind, isWhole, min, max, initial };
}

/** A member's name, without those of the blocks and structs round it. */
export const ownName = (name: string): string => name.split('.').at(-1) ?? '';

export function uniformsOf(scene: Scene): Member[] {
  const buffers = scene.passes.flatMap(bindingsOf).filter(({ kind }) => kind === 'uniform-buffer');
  return buffers.flatMap((buffer) => buffer.members ?? []);
}

function declarationsIn(project: Project): (name: string) => Declaration {
  const found = declarations(
    tabsOf(project)
      .map(({ code }) => code)
      .join('\n'),
  );
  return (name) => found.get(ownName(name)) ?? { before: '', after: '' };
}

/** The host's word counts first, and then what the uniform's own line says, if it has one. */
function hostedControl(member: Member, given: HostControl, line: Hint): Control {
  const control = controlFor(member, { ...line, stated: given.initial, range: given.range ?? line.range });
  return { ...control, kind: given.kind ?? control.kind, label: given.label, choices: given.choices };
}

/** In the host's order. One that only sets the size of a target has no uniform. */
function hostedControls(project: Project, { passes }: Scene, members: Member[]): Control[] {
  const { controls = [], passes: hostPasses = [] } = passes[0]?.hosting ?? {};
  const terms = hostPasses.flatMap(({ width, height }) => [...width, ...height]);
  const declarationOf = declarationsIn(project);
  return controls.flatMap((given) => {
    const { name } = given;
    const sizing = terms.includes(`$${name}`) ? { name, type: 'float', offset: 0 } : undefined;
    const member = members.find((each) => each.name === name) ?? sizing;
    const { before, after } = declarationOf(name);
    return member ? hostedControl(member, given, readHint(before.includes('uniform') ? after : '')) : [];
  });
}

export function controlsOf(project: Project, scene: Scene): Control[] {
  const declarationOf = declarationsIn(project);
  const members = uniformsOf(scene);
  const hosted = hostedControls(project, scene, members);
  const controls = new Map(hosted.map((control) => [control.name, control]));
  for (const member of members) {
    const { name, feed = 'control' } = member;
    if (feed !== 'control' || hosted.some((control) => control.name === name)) continue;
    // What a host declares has no line in the project.
    const declaration = declarationOf(member.feed ? '' : name);
    if (project.legacy) {
      if (wasFedInVersion1(member) || restingValue(member).length > MOST_COMPONENTS) continue;
      controls.set(name, controlFor(member, readVersion1Hint(declaration.after), true));
      continue;
    }
    const hint = readHint(declaration.after);
    if (project.ranges && Object.hasOwn(project.ranges, name)) hint.range = project.ranges[name];
    if (inputFor(member) && !(hint.range && standsAlone(declaration))) continue;
    controls.set(name, controlFor(member, hint));
  }
  return [...controls.values()];
}

/** What the user set, where that still fits the uniform's type, and else the first value. */
export function controlValue({ name, initial }: Control, { uniforms }: Project): number[] {
  const chosen = Object.hasOwn(uniforms, name) ? uniforms[name] : undefined;
  return chosen?.length === initial.length ? chosen : initial;
}

/**
 * Forgets what the user set where, from `before` to `after`, its line has come to state another value, or a range
 * that leaves it out. Gives the same project where there is nothing to forget.
 */
export function followHints(before: Project, after: Project, project: Project): Project {
  const chosen = Object.entries(project.uniforms);
  if (chosen.length === 0) return project;
  const oldLine = declarationsIn(before);
  const newLine = declarationsIn(after);
  const kept = chosen.filter(([name, values]) => {
    const old = readHint(oldLine(name).after);
    const { stated, range } = readHint(newLine(name).after);
    if (stated.length > 0 && `${stated}` !== `${old.stated}`) return false;
    if (!range || `${range}` === `${old.range}`) return true;
    return values.every((value) => value >= range[0] && value <= range[1]);
  });
  return kept.length === chosen.length ? project : { ...project, uniforms: Object.fromEntries(kept) };
}
