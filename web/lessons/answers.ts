// What a student has done in a step, and the file in which answers are handed in.
import * as v from 'valibot';
import { addMedia } from '../project/edit';
import { restore, store, TOO_NEW } from '../project/format';
import { type Document, InputError } from '../project/model';
import type { Step } from './format';
import { COURSE_LANGUAGES } from './spelling';

const FILE_VERSION = 1;

const DebuggerSchema = v.optional(v.object({ line: v.number(), hasNonFinite: v.boolean() }));

export const AnswerSchema = v.object({
  /** The lesson's title and the step's name, which outlast a change in their order. */
  lesson: v.string(),
  step: v.string(),
  language: v.optional(v.picklist(COURSE_LANGUAGES)),
  /** The fingerprint of the code that the work started from. */
  start: v.optional(v.number()),
  /** A stored document. It is missing where the step is as it came. */
  work: v.optional(v.unknown()),
  /** The work as it was before the solution or a fresh start took its place. */
  setAside: v.optional(v.unknown()),
  debugger: DebuggerSchema,
  /** The index of the choice. */
  prediction: v.optional(v.number()),
  /** How many have been shown. */
  hints: v.optional(v.number()),
  sawSolution: v.optional(v.boolean()),
  /** The latest work that was marked as done, so that playing on costs nothing. A teacher marks it afresh too. */
  passed: v.optional(v.object({ work: v.unknown(), debugger: DebuggerSchema })),
});
export type Answer = v.InferOutput<typeof AnswerSchema>;

const AnswerFileSchema = v.object({
  shaderscopeAnswers: v.number(),
  student: v.string(),
  /** Its title. */
  course: v.string(),
  answers: v.array(AnswerSchema),
});
export type AnswerFile = v.InferOutput<typeof AnswerFileSchema>;

export function fingerprintOf({ document }: Step): number {
  let hash = 0;
  for (const character of document.project.passes.map(({ code }) => code).join())
    hash = (31 * hash + character.charCodeAt(0)) | 0;
  return hash;
}

/** The step's own media are left out, since the lesson has them. */
export function packWork(step: Step, { project, view }: Document): unknown {
  const isGiven = (id: string) => step.document.project.media.some((given) => given.id === id);
  return store({ project: { ...project, media: project.media.filter(({ id }) => !isGiven(id)) }, view });
}

export function unpackWork(step: Step, work: unknown): Document {
  if (work === undefined) return step.document;
  const { project, view } = restore(work);
  return { project: addMedia(project, step.document.project.media), view };
}

export function answerFileText(student: string, course: string, answers: Answer[]): string {
  const file: AnswerFile = { shaderscopeAnswers: FILE_VERSION, student, course, answers };
  return `${JSON.stringify(file, null, 1)}\n`;
}

export function parseAnswerFile(text: string): AnswerFile {
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), AnswerFileSchema), text, { abortEarly: true });
  if (!result.success) throw new InputError('This is no file of answers, or it is damaged.');
  if (result.output.shaderscopeAnswers > FILE_VERSION) throw new InputError(TOO_NEW);
  return result.output;
}
