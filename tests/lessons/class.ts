// A class whose students hand in the test answers: each gives at most one answer to each task of a course.
import { type Answer, answerFileText, packWork } from '../../web/lessons/answers';
import { type Course, lessonOf } from '../../web/lessons/course';
import { type Lesson, type Step, tasksOf } from '../../web/lessons/format';
import { COURSE_LANGUAGES, type CourseLanguage } from '../../web/lessons/spelling';
import type { Document } from '../../web/project/model';
import { answersTo, courseIn, withAnswer } from './answers';

interface Student {
  name: string;
  isRight: boolean;
  language?: CourseLanguage;
  /** Gives nothing for a task that the student leaves out. */
  work(step: Step, lesson: string): Document | undefined;
}

/** More than any task has of one verdict. A student who would hand in nothing is left out. */
const MOST_ANSWERS = 8;

function classOf({ id }: Course): Student[] {
  const students: Student[] = [{ name: 'untouched', isRight: false, work: (step) => step.document }];
  const languages: readonly CourseLanguage[] = id === 'shaders' ? COURSE_LANGUAGES : ['glsl'];
  for (const language of languages) {
    students.push({ name: `solution in ${language}`, isRight: true, language, work: (step) => step.solved });
    for (const isRight of [true, false]) {
      const verdict = (isRight ? 'right' : 'wrong') + (language === 'glsl' ? '' : ` in ${language}`);
      for (let index = 0; index < MOST_ANSWERS; index++) {
        const work = (step: Step, lesson: string) => {
          const answer = answersTo(id, lesson, step, verdict)[index];
          return answer === undefined ? undefined : withAnswer(step, answer);
        };
        students.push({ name: `${verdict} ${index + 1}`, isRight, language, work });
      }
    }
  }
  return students;
}

/** The answers name no language, so a port's solution is marked against the solution in GLSL. */
function answersOf(lessons: Lesson[], student: Student): Answer[] {
  const answers: Answer[] = [];
  for (const lesson of lessons) {
    for (const step of tasksOf(lesson)) {
      const work = student.work(step, lesson.title);
      if (work) answers.push({ lesson: lesson.title, step: step.name, work: packWork(step, work) });
    }
  }
  return answers;
}

export interface Class {
  course: Course;
  students: { name: string; isRight: boolean; answerCount: number; file: string }[];
}

export async function classFor(id: string): Promise<Class> {
  const course = courseIn(id);
  const lessonsIn = new Map<CourseLanguage, Lesson[]>();
  for (const language of COURSE_LANGUAGES)
    lessonsIn.set(
      language,
      await Promise.all(course.lessons.map((file) => lessonOf(course, file, language))),
    );
  const students: Class['students'] = [];
  for (const student of classOf(course)) {
    const { name, isRight, language = 'glsl' } = student;
    const answers = answersOf(lessonsIn.get(language) ?? [], student);
    const file = answerFileText(name, course.title, answers);
    if (answers.length > 0) students.push({ name, isRight, answerCount: answers.length, file });
  }
  return { course, students };
}
