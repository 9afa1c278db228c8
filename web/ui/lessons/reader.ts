// One student's way through a course: the step that is open, and the answer to it, which is kept as it changes.
// The page has one, and so has each embed that shows a lesson.
import { batch, effect, signal, untracked } from '@preact/signals';
import { type Answer, fingerprintOf, packWork, unpackWork } from '../../lessons/answers';
import type { DebuggerState } from '../../lessons/checks';
import { type Course, type LessonFile, lessonOf } from '../../lessons/course';
import type { Lesson, Step } from '../../lessons/format';
import type { StepLink } from '../../lessons/link';
import { codeIn } from '../../project/edit';
import { type Document, InputError, type Project } from '../../project/model';
import type { Workspace } from '../workspace/workspace';
import { answerTo, chosenLanguage, findCourse, keepAnswer } from './notebook';

const NOT_SAVED =
  'Your answer is not being saved: this browser’s storage is full or blocked. Share gives a link to it.';

export interface Position {
  course: Course;
  file: LessonFile;
  lesson: Lesson;
  step: Step;
  /** Complete, whatever the link that led here left out. */
  link: StepLink;
  warning?: string;
}

export async function positionOf(link: StepLink): Promise<Position> {
  const { course, warning } = await findCourse(link.course);
  const file = course.lessons.find(({ name }) => name === (link.lesson ?? name));
  if (!file) throw new InputError(`“${course.title}” has no lesson called ${link.lesson}.`);
  const lesson = await lessonOf(course, file, link.language ?? chosenLanguage());
  const number = link.step ?? 1;
  const step = lesson.steps[number - 1];
  if (!step) throw new InputError(`“${lesson.title}” has no step ${number}.`);
  const whole = { course: course.id, lesson: file.name, step: number, language: lesson.language };
  return { course, file, lesson, step, link: whole, warning };
}

/** The lit line, or in a step about the picture, the first that the student is to change. */
function lineToShow({ document, solved = document, isPictorial }: Step): number | undefined {
  if (document.view.highlight || !isPictorial) return document.view.highlight?.[0];
  const [before, after] = [document, solved].map(({ project }) =>
    (codeIn(project, document.view.tab) ?? codeIn(project, 'Image'))?.split('\n'),
  );
  const index = before?.findIndex((line, at) => line !== after?.[at]) ?? -1;
  return index < 0 ? undefined : index + 1;
}

function keptAnswer({ course, lesson, step }: Position): Answer {
  const answer = answerTo(course, lesson, step);
  const start = fingerprintOf(step);
  if (!answer.work || answer.start === start) return { ...answer, start };
  // The teacher has changed the step's code, which the old work would hide.
  return { ...answer, start, work: undefined, setAside: answer.work, passed: undefined };
}

/** How the page or an embed takes part. */
export interface Surroundings {
  /** Opens a document in the workspace before it returns. */
  show(document: Document): void;
  go(link: StepLink): Promise<void>;
  close?(): void;
}

export class Reader {
  readonly answer;
  readonly warning;
  /** The project that was last shown or saved. Only a change from it is the student's work. */
  #seen?: Project;
  #stopSaving?: () => void;

  constructor(
    readonly workspace: Workspace,
    readonly position: Position,
    readonly surroundings: Surroundings,
  ) {
    this.answer = signal<Answer>(keptAnswer(position));
    this.warning = signal(position.warning);
  }

  start(): void {
    this.#show();
    this.#stopSaving = effect(() => {
      const project = this.workspace.project.value;
      const state = this.debuggerState();
      untracked(() => this.#save(project, state));
    });
  }

  stop(): void {
    this.#stopSaving?.();
  }

  /** Only for a task that asks about it, and only while its run is of the code as it now is. */
  debuggerState(): DebuggerState | undefined {
    if (!this.position.step.checks.some(({ needsDebugger }) => needsDebugger)) return undefined;
    const { inspection, project } = this.workspace;
    const stop = inspection.stop.value;
    const isCurrent = stop?.sources.every(({ name, text }) => codeIn(project.value, name) === text);
    return stop && isCurrent ? { line: stop.line, hasNonFinite: stop.hasNonFinite } : undefined;
  }

  note(change: Partial<Answer>): void {
    // Another tab may have got further with this step, and only what changes here may overwrite that.
    const latest = this.warning.peek() === NOT_SAVED ? this.answer.peek() : keptAnswer(this.position);
    this.answer.value = { ...latest, ...change };
    if (!keepAnswer(this.position.course, this.answer.peek())) this.warning.value = NOT_SAVED;
    else if (this.warning.peek() === NOT_SAVED) this.warning.value = undefined;
  }

  noteDone(): void {
    const work = packWork(this.position.step, this.workspace.document);
    this.note({ passed: { work, debugger: this.debuggerState() } });
  }

  showSolution(): void {
    const { course, lesson, step } = this.position;
    if (!step.solved) return;
    const own = this.answer.peek();
    const inAnyLanguage = lesson.languages.map((language) => answerTo(course, { ...lesson, language }, step));
    // To look at it after doing the task is no help with the task.
    const isDone = [own, ...inAnyLanguage].some(({ passed }) => passed);
    this.#replaceWork(packWork(step, step.solved), { sawSolution: own.sawSolution || !isDone });
  }

  startAgain(): void {
    this.#replaceWork(undefined);
  }

  bringBack(): void {
    const { setAside } = this.answer.peek();
    this.note({ setAside: undefined });
    this.#replaceWork(setAside);
  }

  /** Whatever the student wrote is set aside, and can be brought back. */
  #replaceWork(work: unknown, change: Partial<Answer> = {}): void {
    const { step } = this.position;
    const before = this.answer.peek();
    const codeOf = (document?: Document) => JSON.stringify(document?.project.passes);
    const isOwn = ![step.document, step.solved].map(codeOf).includes(codeOf(unpackWork(step, before.work)));
    const setAside = isOwn ? before.work : before.setAside;
    this.note({ ...change, work, setAside, debugger: undefined });
    this.#show();
  }

  /** A lesson that is being presented stays so, and one that is paused stays paused. */
  #show(): void {
    const { workspace, position } = this;
    const { step } = position;
    const work = unpackWork(step, this.answer.peek().work);
    // Where the task is to move the debugger, its place is part of the answer.
    const view = step.checks.some(({ needsDebugger }) => needsDebugger) ? work.view : step.document.view;
    const { presented, pixel } = workspace.view.peek();
    const wasPlaying = workspace.player.status.isPlaying || pixel !== undefined;
    const wasFixed = typeof workspace.resolution.peek() !== 'number';
    batch(() => {
      this.surroundings.show({ project: work.project, view: { ...view, presented } });
      this.#seen = workspace.project.peek();
    });
    if (!wasPlaying && !wasFixed) workspace.player.pause();
    const line = lineToShow(step);
    if (line) workspace.goTo({ tab: workspace.tab.peek(), line });
  }

  #save(project: Project, state: DebuggerState | undefined): void {
    const hasMoved = state && JSON.stringify(state) !== JSON.stringify(this.answer.peek().debugger);
    if (project === this.#seen && !hasMoved) return;
    this.#seen = project;
    this.note({
      work: packWork(this.position.step, this.workspace.document),
      debugger: state,
    });
  }
}
