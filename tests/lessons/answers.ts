// Reads the answers that the courses' tasks are tested with, from `shaders.txt` and `compilers.txt`.
//
// Those have a `#` heading for each lesson, a `##` heading for each task, and under it lines that start with `right:`
// or `wrong:`, or for another language than GLSL, with `right in wgsl:` and the like. The lesson's own solution is one
// more right answer. After the colon stands one of these:
//
//   CODE                       takes the place of the lines that the solution changes; `\n` breaks a line
//   OLD => NEW ;; OLD => NEW   replaces text
//   opt: 0                     a setting
import { readdirSync, readFileSync } from 'node:fs';
import { type Course, courseOf } from '../../web/lessons/course';
import type { Step } from '../../web/lessons/format';
import { withSetting } from '../../web/lessons/settings';
import { withTextReplaced } from '../../web/lessons/solution';
import { codeIn, setCode } from '../../web/project/edit';
import type { Document } from '../../web/project/model';

export const COURSE_NAMES = ['shaders', 'compilers'];

export function courseIn(name: string): Course {
  const folder = `web/lessons/${name}`;
  const files = readdirSync(folder).filter((file) => file.endsWith('.md'));
  return courseOf(new Map(files.map((file) => [file, readFileSync(`${folder}/${file}`, 'utf8')])), {}, name);
}

/** The lines under a task's heading that start with the verdict, without it. */
export function answersTo(course: string, lesson: string, step: Step, verdict: string): string[] {
  const under = (text: string, mark: string, title: string) =>
    `\n${text}`.split(`\n${mark} `).find((part) => part.startsWith(`${title}\n`)) ?? '';
  const lines = under(
    under(readFileSync(`tests/lessons/${course}.txt`, 'utf8'), '#', lesson),
    '##',
    step.name,
  );
  const own = lines.split('\n').filter((line) => line.startsWith(`${verdict}: `));
  return own.map((line) => line.slice(`${verdict}: `.length));
}

function inPlaceOfSolution({ document, solved = document }: Step, code: string): Document {
  const { project, view } = document;
  const tab = project.passes.find(({ name, code }) => codeIn(solved.project, name) !== code)?.name ?? 'Image';
  const [before = [], after = []] = [project, solved.project].map((each) => codeIn(each, tab)?.split('\n'));
  const first = before.findIndex((line, at) => line !== after[at]);
  const last = before.findLastIndex((line, at) => line !== after[at + after.length - before.length]);
  return { project: setCode(project, tab, before.toSpliced(first, last - first + 1, code).join('\n')), view };
}

export function withAnswer(step: Step, line: string): Document {
  const answer = line.replaceAll('\\n', '\n');
  if (/^[\w-]+: /.test(answer)) return withSetting(step.document, answer);
  if (!answer.includes(' => ')) return inPlaceOfSolution(step, answer);
  let { document } = step;
  for (const edit of answer.split(' ;; ')) {
    const [old = '', text = ''] = edit.split(' => ');
    document = withTextReplaced(document, old, text);
  }
  return document;
}
