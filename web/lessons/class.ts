// Marks a class's answers afresh, against the teacher's own copy of the course.
import type { Ask } from '../compiler/service';
import { type Answer, type AnswerFile, unpackWork } from './answers';
import { type Course, type LessonFile, lessonOf } from './course';
import { type Lesson, type Step, tasksOf } from './format';
import { refuseEndlessLoops } from './interpreting';
import { mark } from './marking';
import type { CourseLanguage } from './spelling';

export const OUTCOMES = {
  done: 'Done',
  shown: 'Done after seeing the solution',
  wrong: 'Not done',
  missing: 'Not tried',
  unmarked: 'Could not be marked',
};

export interface Task {
  file: LessonFile;
  lesson: string;
  step: string;
}

export interface Mark {
  outcome: keyof typeof OUTCOMES;
  problem?: string;
  /** The tab that the task is about, as the student left it. */
  code?: string;
}

/** From the best. A student who has several answers to a task gets the best of their marks. */
const RANKS = Object.keys(OUTCOMES);

export class ClassMarker {
  /** A step keeps its solution's pictures, so each lesson is read only once for each language. */
  readonly #lessons = new Map<string, Lesson>();

  constructor(
    private readonly ask: Ask,
    private readonly course: Course,
  ) {}

  async tasks(): Promise<Task[]> {
    const tasks: Task[] = [];
    for (const file of this.course.lessons) {
      const lesson = await this.#lesson(file, undefined);
      for (const { name } of tasksOf(lesson)) tasks.push({ file, lesson: lesson.title, step: name });
    }
    return tasks;
  }

  async mark({ answers }: AnswerFile, task: Task): Promise<Mark> {
    const own = answers.filter(({ lesson, step }) => lesson === task.lesson && step === task.step);
    const marks: Mark[] = [];
    const sawSolution = own.some((answer) => answer.sawSolution);
    for (const answer of own) {
      const { steps } = await this.#lesson(task.file, answer.language);
      const step = steps.find(({ name }) => name === task.step) as Step;
      const versions = answer.passed ? [{ ...answer, ...answer.passed }, answer] : [answer];
      for (const version of versions.filter(({ work }) => work !== undefined)) {
        const found = await this.#markAnswer(step, { ...version, sawSolution });
        marks.push(found);
        if (!found.problem) break;
      }
    }
    marks.sort((a, b) => RANKS.indexOf(a.outcome) - RANKS.indexOf(b.outcome));
    return marks[0] ?? { outcome: 'missing' };
  }

  async #markAnswer(step: Step, answer: Answer): Promise<Mark> {
    let code: string | undefined;
    try {
      const document = unpackWork(step, answer.work);
      const { passes } = document.project;
      code = (passes.find(({ name }) => name === step.document.view.tab) ?? passes[0])?.code;
      if (step.checks.some(({ draws }) => draws)) await refuseEndlessLoops(this.ask, document.project);
      const { problem } = await mark(this.ask, step, { document, debugger: answer.debugger });
      if (problem) return { outcome: 'wrong', problem, code };
      return { outcome: answer.sawSolution ? 'shown' : 'done', code };
    } catch (error) {
      // One damaged answer must not stop the class, so its error goes in its own cell.
      return { outcome: 'unmarked', problem: (error as Error).message, code };
    }
  }

  async #lesson(file: LessonFile, language: CourseLanguage | undefined): Promise<Lesson> {
    const key = `${language} ${file.name}`;
    const lesson = this.#lessons.get(key) ?? (await lessonOf(this.course, file, language));
    this.#lessons.set(key, lesson);
    return lesson;
  }
}

export interface Row {
  student: string;
  /** In the order of the tasks. */
  marks: Mark[];
}

export function doneIn({ marks }: Row): number {
  return marks.filter(({ outcome }) => outcome === 'done').length;
}

/** A spreadsheet would run a cell that starts like a formula, unless it starts with an apostrophe. */
function cell(text: string): string {
  const inert = /^\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

export function marksAsCsv(tasks: Task[], rows: Row[]): string {
  const table = [['Student', 'Done', ...tasks.map(({ lesson, step }) => `${lesson}: ${step}`)]];
  for (const row of rows) {
    table.push([row.student, String(doneIn(row)), ...row.marks.map(({ outcome }) => OUTCOMES[outcome])]);
  }
  // The byte-order mark tells a spreadsheet that this is UTF-8.
  return `\ufeff${table.map((line) => `${line.map(cell).join()}\r\n`).join('')}`;
}
