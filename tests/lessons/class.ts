// A class whose students hand in the test answers: each gives one answer to every task of a course.
import { type Answer, answerFileText, packWork } from '../../web/lessons/answers';
import { type Course, lessonOf } from '../../web/lessons/course';
import { type Step, tasksOf } from '../../web/lessons/format';
import type { CourseLanguage } from '../../web/lessons/spelling';
import type { Document } from '../../web/project/model';
import { answersTo, courseIn, withAnswer } from './answers';

interface Student {
  name: string;
  isRight: boolean;
  language?: CourseLanguage;
  work(step: Step, lesson: string): Document;
}

function classOf({ id }: Course): Student[] {
  const answering = (verdict: 'right' | 'wrong', index: number): Student => ({
    name: `${verdict} ${index + 1}`,
    isRight: verdict === 'right',
    work: (step, lesson) => withAnswer(step, answersTo(id, lesson, step, verdict)[index]),
  });
  const languages: CourseLanguage[] = id === 'shaders' ? ['glsl', 'wgsl', 'hlsl'] : ['glsl'];
  return [
    { name: 'untouched', isRight: false, work: (step) => step.document },
    ...languages.map((language): Student => {
      return { name: `solution in ${language}`, isRight: true, language, work: (step) => step.solved };
    }),
    ...[0, 1].map((index) => answering('right', index)),
    ...[0, 1, 2].map((index) => answering('wrong', index)),
  ];
}

/** The answers name no language, so a port's solution is marked against the solution in GLSL. */
async function fileOf(course: Course, student: Student): Promise<string> {
  const answers: Answer[] = [];
  for (const file of course.lessons) {
    const lesson = await lessonOf(course, file, student.language);
    for (const step of tasksOf(lesson)) {
      answers.push({
        lesson: lesson.title,
        step: step.name,
        work: packWork(step, student.work(step, lesson.title)),
      });
    }
  }
  return answerFileText(student.name, course.title, answers);
}

export interface Class {
  course: Course;
  students: { name: string; isRight: boolean; file: string }[];
}

export async function classFor(name: string): Promise<Class> {
  const course = courseIn(name);
  const students: Class['students'] = [];
  for (const student of classOf(course)) students.push({ ...student, file: await fileOf(course, student) });
  return { course, students };
}
