// The lines of a `view` block: how each changes a document, and which of them describe one.
import * as v from 'valibot';
import { channelOf, setChannel, setLevel, setPipeline } from '../project/edit';
import {
  CHANNEL_COUNT,
  type Document,
  DocumentSchema,
  type Input,
  InputError,
  type Project,
  READABLE_PASS_NAMES,
  type Still,
  type View,
} from '../project/model';
import { setBuffer, setDrawing } from '../project/running';
import { FIRST_ORBIT } from '../render/core/camera';
import { wordsOf } from './markdown';

/** It need not check the value, since the whole document is checked afterwards. */
type Setting = (
  value: string,
  document: Document,
) => { project?: Partial<Record<keyof Project, unknown>>; view?: Partial<Record<keyof View, unknown>> };

const numbers = (text: string): number[] => text.split(/\s*[-,x]\s*/).map(Number);
const onOrOff = (text: string): boolean | string => (text === 'on' || text === 'off' ? text === 'on' : text);

export function stillOf(width: number, height: number): Still {
  return { time: 0, frame: 0, mouse: [0, 0, 0, 0], pointer: [0, 0], orbit: FIRST_ORBIT, width, height };
}

/** Every tab gets the channel, so that a buffer and the Image read the same thing. */
function withChannel(text: string, { project }: Document): ReturnType<Setting> {
  const [, index = '', name = ''] = /^(\d) (.+)$/.exec(text) ?? [];
  if (!name || Number(index) >= CHANNEL_COUNT) return { project: { passes: undefined } };
  const pass = READABLE_PASS_NAMES.find((each) => each === name);
  const input = (pass ? { kind: 'pass', pass } : { kind: 'texture', texture: name }) as Input;
  let changed = project;
  for (const tab of project.passes) changed = setChannel(changed, tab.name, Number(index), channelOf(input));
  return { project: changed };
}

const SETTINGS: Record<string, Setting> = {
  tab: (tab) => ({ view: { tab } }),
  output: (output) => ({ view: { output } }),
  target: (target) => ({ view: { target } }),
  pass: (step) => ({ view: { step } }),
  layout: (layout) => ({ view: { layout } }),
  function: (name) => ({ view: { function: name } }),
  highlight: (text) => ({ view: { highlight: [numbers(text)[0], numbers(text).at(-1)] } }),
  pixel: (text) => ({ view: { pixel: numbers(text) } }),
  through: (through) => ({ view: { through } }),
  stop: (text) => ({ view: { stop: Number(text) } }),
  'heat-map': (text) => ({ view: { showsHeatMap: onOrOff(text) } }),
  watch: (text, { view }) => ({ view: { watches: [...(view.watches ?? []), text] } }),
  breakpoint(text, { view }) {
    const [line, condition] = text.split(/\s+if\s+/);
    const breakpoint = { tab: view.tab, line: Number(line), condition };
    return { view: { breakpoints: [...(view.breakpoints ?? []), breakpoint] } };
  },
  size(text) {
    const [width = 0, height = 0] = numbers(text);
    return { view: { still: stillOf(width, height) } };
  },
  opt: (text, { project }) => ({ project: setLevel(project, Number(text) as Project['opt']) }),
  passes(text, { project, view }) {
    const pipeline = wordsOf(text).map((name) => ({ name }));
    return { project: setPipeline(project, view.tab, pipeline) };
  },
  'fast-math': (text) => ({ project: { fastMath: onOrOff(text) } }),
  channel: withChannel,
  buffer(text, { project }) {
    const [name = '', length] = wordsOf(text);
    return { project: setBuffer(project, name, { length: Number(length) }) };
  },
  vertices: (text, { project }) => ({ project: setDrawing(project, 'Image', { vertices: Number(text) }) }),
};

export function withSetting(document: Document, line: string): Document {
  const [, name = '', value = ''] = /^([\w-]+):\s*(.*)$/.exec(line) ?? [];
  const setting = Object.hasOwn(SETTINGS, name) ? SETTINGS[name] : undefined;
  if (!setting) throw new InputError(`\`${line}\` is no setting`);
  const { project, view } = setting(value, document);
  const changed = { project: { ...document.project, ...project }, view: { ...document.view, ...view } };
  if (!v.is(DocumentSchema, changed)) throw new InputError(`\`${value}\` is no value for \`${name}\``);
  return changed;
}

/** Settings that give as much of a document of one tab as settings can. */
export function settingsOf({ project, view }: Document): string[] {
  const chosen = project.passes[0]?.pipeline?.flatMap(({ name, off }) => (off ? [] : name));
  const values = {
    opt: project.opt === 2 ? undefined : project.opt,
    passes: chosen?.join(),
    'fast-math': project.fastMath ? 'on' : undefined,
    output: view.output,
    target: view.target,
    pass: view.step,
    layout: view.layout,
    function: view.function,
    highlight: view.highlight?.join('-'),
    size: view.still && `${view.still.width}x${view.still.height}`,
    pixel: view.pixel?.join(),
    through: view.through,
    stop: view.stop,
    'heat-map': view.showsHeatMap ? 'on' : undefined,
  };
  const lines: string[] = [];
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined) lines.push(`${name}: ${value}`);
  }
  for (const { line, condition } of view.breakpoints ?? []) {
    lines.push(condition ? `breakpoint: ${line} if ${condition}` : `breakpoint: ${line}`);
  }
  for (const text of view.watches ?? []) lines.push(`watch: ${text}`);
  return lines;
}
