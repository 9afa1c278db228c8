// What this browser keeps for a student: answers, the choice of language, and the courses that were opened.
// None of it is in the library.
import * as v from 'valibot';
import { type Answer, AnswerSchema } from '../../lessons/answers';
import { COURSES } from '../../lessons/catalog';
import { type Course, CourseSchema, courseFromAddress, FROM_FILES } from '../../lessons/course';
import type { Lesson, Step } from '../../lessons/format';
import { asCourseLanguage, type CourseLanguage } from '../../lessons/spelling';
import { InputError } from '../../project/model';
import { forget, keysStartingWith, recall, remember } from '../session/memory';

const LANGUAGE = 'lesson-language';
const COURSE = 'course.';

const answersKey = ({ title }: Course): string => `answer.${JSON.stringify(title)}`;
const answerKey = (course: Course, { lesson, step, language }: Answer): string =>
  answersKey(course) + JSON.stringify([lesson, step, language]);

function recalled<Schema extends v.GenericSchema>(schema: Schema, keys: string[]): v.InferOutput<Schema>[] {
  return keys.map((key) => recall('localStorage', key)).filter((value) => v.is(schema, value));
}

/** Gives an empty answer for a step that is new to the student. */
export function answerTo(course: Course, { title, language }: Lesson, step: Step): Answer {
  const empty: Answer = { lesson: title, step: step.name, language };
  return recalled(AnswerSchema, [answerKey(course, empty)])[0] ?? empty;
}

/** Gives whether the browser took it. */
export function keepAnswer(course: Course, answer: Answer): boolean {
  return remember('localStorage', answerKey(course, answer), answer);
}

export function answersIn(course: Course): Answer[] {
  return recalled(AnswerSchema, keysStartingWith('localStorage', answersKey(course)).sort());
}

export function chosenLanguage(): CourseLanguage | undefined {
  return asCourseLanguage(recall('localStorage', LANGUAGE));
}

export function chooseLanguage(language: CourseLanguage): void {
  remember('localStorage', LANGUAGE, language);
}

/** Those that this page has opened, which it needs even where the browser has no room to keep them. */
const opened = new Map<string, Course>();

/** Gives whether the browser took it. */
export function keepCourse(course: Course): boolean {
  opened.set(course.id, course);
  return remember('localStorage', COURSE + course.id, course);
}

/** Its answers stay, for when it is opened again. */
export function forgetCourse({ id }: Course): void {
  opened.delete(id);
  forget('localStorage', COURSE + id);
}

/** Ours, and then those from files and addresses. */
export function knownCourses(): Course[] {
  const kept = recalled(CourseSchema, keysStartingWith('localStorage', COURSE).sort());
  const others = new Map([...kept, ...opened.values()].map((course) => [course.id, course]));
  return [...COURSES, ...others.values()];
}

export function addressOf(id: string): URL | undefined {
  if (id.startsWith(FROM_FILES) || COURSES.some((course) => course.id === id)) return undefined;
  return new URL(id, document.baseURI);
}

export interface Found {
  course: Course;
  /** What the student should know about it. */
  warning?: string;
}

/** A course at an address is fetched once in a visit, so that a teacher's changes reach the class. */
export async function findCourse(id: string): Promise<Found> {
  const url = addressOf(id);
  const known = knownCourses().find((course) => course.id === (url?.href ?? id));
  if (known && (!url || opened.has(known.id))) return { course: known };
  if (!url)
    throw new InputError(
      `“${id.slice(FROM_FILES.length)}” is not in this browser. Open its files under Lessons.`,
    );
  try {
    const course = await courseFromAddress(url);
    return { course, warning: keepCourse(course) ? undefined : NOT_KEPT };
  } catch (error) {
    if (!known) throw error;
    opened.set(known.id, known);
    return { course: known, warning: `This is the copy from your last visit. ${(error as Error).message}` };
  }
}

export const NOT_KEPT = 'This browser has no room to keep the course, so you will have to open it again.';
