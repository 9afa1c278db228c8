// The conditions that say when a lesson's task is done.
import { InputError } from '../project/model';

const SUBJECTS = ['source', 'errors', 'remarks', 'ir', 'spirv', 'wgsl'] as const;
export type Subject = (typeof SUBJECTS)[number];

/** How far a colour's channel may be from the one that is asked for. */
const TOLERANCE = 3 / 255;

/** What the page shows now. Each is missing where there is none. */
export interface Evidence {
  text(subject: Subject): Promise<string | undefined>;
  /** Of a pixel, or of the middle of the picture. */
  color(pixel?: [number, number]): Promise<number[] | undefined>;
  debugger?: { line: number; hasNonFinite: boolean };
}

export type Check = (evidence: Evidence) => Promise<boolean> | boolean;

const FORMS: [RegExp, (...parts: string[]) => Check][] = [
  [/^compiles$/, () => async (page) => (await page.text('errors')) === ''],
  [
    new RegExp(`^(${SUBJECTS.join('|')}) (has|lacks) (.+)$`),
    (subject, verb, wanted = '') =>
      async (page) =>
        (await page.text(subject as Subject))?.includes(wanted) === (verb === 'has'),
  ],
  [
    /^(?:middle|pixel (\d+), ?(\d+)) is ([\d.]+) ([\d.]+) ([\d.]+)$/,
    (x, y, ...wanted) =>
      async (page) => {
        const color = await page.color(x ? [Number(x), Number(y)] : undefined);
        return wanted.every(
          (part, index) => Math.abs(Number(part) - (color?.[index] ?? Number.NaN)) <= TOLERANCE,
        );
      },
  ],
  [/^debugger is on line (\d+)$/, (line) => (page) => page.debugger?.line === Number(line)],
  [/^debugger has no NaN$/, () => (page) => page.debugger?.hasNonFinite === false],
];

export function parseCheck(line: string): Check {
  for (const [pattern, make] of FORMS) {
    const parts = pattern.exec(line)?.slice(1);
    if (parts) return make(...parts);
  }
  throw new InputError(`\`${line}\` is no check`);
}
