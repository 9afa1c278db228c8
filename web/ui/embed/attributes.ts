// What the attributes of `<shader-scope>` mean.
import { type Document, LANGUAGES, PASS_NAMES, type View } from '../../project/model';
import { OUTPUT_NAMES, type OutputName } from '../../project/outputs';

/** Changing a project attribute loads the shader again. A view attribute only changes what is shown. */
export const PROJECT_ATTRIBUTES = ['src', 'files', 'language', 'opt'];
export const VIEW_ATTRIBUTES = ['panes', 'tab', 'pass', 'highlight', 'pixel', 'paused'];

export interface Panes {
  source: boolean;
  preview: boolean;
  outputs: OutputName[];
}

const oneOf = <T>(values: readonly T[], text: string | null) =>
  values.find((value) => String(value) === text);

export function panesOf(element: Element): Panes {
  const names = (element.getAttribute('panes') || 'preview').split(/[\s,]+/);
  const outputs = names.flatMap((name) => oneOf(OUTPUT_NAMES, name) ?? []);
  return { source: names.includes('source'), preview: names.includes('preview'), outputs };
}

/** `base` is what the file or the link says, which holds where there is no attribute. */
export function viewOf(element: Element, base: View): View {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(element.getAttribute('highlight') ?? '') ?? [];
  const [, x, y] = /^(\d{1,6}), ?(\d{1,6})$/.exec(element.getAttribute('pixel') ?? '') ?? [];
  return {
    ...base,
    pixel: x ? [Number(x), Number(y)] : base.pixel,
    tab: oneOf(PASS_NAMES, element.getAttribute('tab')) ?? base.tab,
    file: element.getAttribute('tab') ?? base.file,
    step: element.getAttribute('pass') ?? base.step,
    highlight: first ? [Number(first), Number(last)] : base.highlight,
  };
}

export function documentOf(element: Element, { project, view }: Document): Document {
  const language = oneOf(LANGUAGES, element.getAttribute('language')) ?? project.language;
  const opt = oneOf([0, 1, 2] as const, element.getAttribute('opt')) ?? project.opt;
  return { project: { ...project, language, opt }, view: viewOf(element, view) };
}
