// What can be known about the courses without a GPU. tests/browser/courses.spec.ts marks their answers.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { askDirectly } from '../../web/compiler/service';
import { lessonOf } from '../../web/lessons/course';
import { tasksOf } from '../../web/lessons/format';
import { buildProject } from '../../web/scene/build';
import { stepKeys } from '../../web/ui/workspace/steps';
import { answersTo, COURSE_NAMES, courseIn, withAnswer } from './answers';

describe.each(COURSE_NAMES.map(courseIn))('$title', (course) => {
  test.each(course.lessons)('$name has three tasks with hints and answers, and a question', async (file) => {
    const lesson = await lessonOf(course, file);
    expect(tasksOf(lesson).length).toBeGreaterThanOrEqual(3);
    expect(lesson.steps.some(({ question }) => question)).toBe(true);
    for (const step of tasksOf(lesson)) {
      expect(step.hints.length, step.name).toBeGreaterThan(0);
      const [right, wrong] = (['right', 'wrong'] as const).map((verdict) =>
        answersTo(course.id, lesson.title, step, verdict).map((answer) => withAnswer(step, answer)),
      );
      const distinct = new Set(
        [step.document, step.solved, right, wrong].flat().map((each) => JSON.stringify(each)),
      );
      expect(right.length, step.name).toBeGreaterThanOrEqual(2);
      expect(wrong.length, step.name).toBeGreaterThanOrEqual(3);
      expect(distinct.size, step.name).toBe(2 + right.length + wrong.length);
    }
  });

  test.each(course.lessons)(
    'each step of $name compiles in each language, and has its pass',
    async (file) => {
      const { languages } = await lessonOf(course, file);
      expect(languages).toEqual(course.id === 'shaders' ? ['glsl', 'wgsl', 'hlsl'] : []);
      for (const language of languages.length > 0 ? languages : [undefined]) {
        for (const { name, document, checks } of (await lessonOf(course, file, language)).steps) {
          // A task of the course on compilers may be to mend an error.
          if (checks.length > 0 && !language && !document.view.step) continue;
          const { scene, passes, diagnostics } = await buildProject(askDirectly, document.project);
          expect(scene ? [] : diagnostics, `${name} in ${language}`).toEqual([]);
          const steps = stepKeys(passes.get('Image')?.summary.steps ?? []);
          if (document.view.step) expect(steps, name).toContain(document.view.step);
          if (language) expect(document.project.language ?? 'glsl', name).toBe(language);
        }
      }
    },
  );

  test.each(course.lessons)('each image of $name exists', ({ text }) => {
    const images = [...text.matchAll(/!\[.*\]\((.+)\)/g)].map(
      ([, name]) => `web/lessons/${course.id}/${name}`,
    );
    expect(images.filter((path) => !existsSync(path))).toEqual([]);
  });
});
