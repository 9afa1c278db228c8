// The checks that need no GPU. tests/browser/courses.spec.ts has those of pictures.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { askDirectly } from '../compiler/service';
import { setCode } from '../project/edit';
import { answerFileText, packWork, parseAnswerFile } from './answers';
import { parseTrial } from './calls';
import { ClassMarker } from './class';
import { courseOf } from './course';
import { parseLesson } from './format';
import { mark } from './marking';

const shader = (twice: string): string =>
  `${twice}\nvoid mainImage(out vec4 color, vec2 at) { color = vec4(twice(at.x)); }\n`;
const body = (statements: string): string => shader(`float twice(float x) { ${statements} }`);

function lessonWith(checks: string, solution = '2.0 * x'): string {
  const blocks = [
    `glsl source\n${body('return x;')}`,
    `check\n${checks}\n`,
    `solution\n- return x\n+ return ${solution}\n`,
  ];
  return `# Trials\n\n## Twice\n\n${blocks.map((block) => `\`\`\`${block}\`\`\`\n`).join('\n')}`;
}

async function problemWith(code: string, checks: string, solution?: string): Promise<string | undefined> {
  const [step] = (await parseLesson(lessonWith(checks, solution))).steps;
  const document = { ...step.document, project: setCode(step.document.project, 'Image', code) };
  return (await mark(askDirectly, step, { document })).problem;
}

const TWICE = 'function float twice(float 3..3)';
const LOOP =
  'float y = cos(x); for (int i = 0; i < 50; i++) { if (y > x) break; y += sin(y); } return exp(y);';

test.each([
  [body('return x + x;'), TWICE, undefined],
  [body('return x * x;'), TWICE, '`twice(3.000)` gives 9, and should give 6.'],
  [body('return sqrt(-x);'), TWICE, '`twice(3.000)` gives NaN, and should give 6.'],
  [body('return 2.0 * x + iTime;'), TWICE, undefined],
  [body('return 2.0 * iTime;'), TWICE, expect.stringMatching(/^Use only the function’s parameters/)],
  [
    body('return x > 0.9 ? 9.0 : x;'),
    'function float twice(float 0..1)',
    expect.stringContaining('gives 9,'),
  ],
  [`// Mine.\n${body('return x; /* still */')}`, 'source is unchanged', undefined],
  [body('float y = x;\nreturn y;'), 'source is unchanged but for line 1', undefined],
  [
    body('return -x;'),
    'source is unchanged but for lines 2-3',
    'Change only lines 2 to 3 of the step’s source.',
  ],
  [body('return y;'), TWICE, expect.stringMatching(/^The code does not compile: line 1: /)],
  [body('return x;').replaceAll('twice', 'other'), TWICE, expect.stringContaining('`float twice(float)`')],
  [
    body('float sqrt_ = x; return sqrt_; /* sqrt */'),
    'ir uses sqrt',
    expect.stringContaining('has no `sqrt`'),
  ],
  [body('float FAbs = sin(x); return FAbs;'), 'spirv uses FAbs', expect.stringContaining('has no `FAbs`')],
  [body('return x * 1.0;'), 'ir uses no mul\nir uses mul after lower', undefined],
  [
    body(LOOP),
    'ir uses exactly 1 sin in a loop\nir uses no cos in a loop\nir uses no exp in a loop',
    undefined,
  ],
  [body(LOOP), 'ir uses no sin in a loop', 'The optimized IR has 1 `sin` in a loop, and should have none.'],
  [body(LOOP), 'figure instructions is at most 5\nelse Too long.', 'Too long.'],
  [body('return y;'), 'ir uses no sin', expect.stringContaining('does not compile')],
])('%j under %j', async (code, checks, problem) => {
  expect(await problemWith(code, checks)).toEqual(problem);
});

test('a fault of the lesson is not put down to the student', async () => {
  await expect(problemWith(body('return x;'), TWICE, 'oops')).rejects.toThrow(
    'The lesson’s own solution fails.',
  );
  await expect(problemWith(body('return x;'), 'ir uses no sqr')).rejects.toThrow(
    '`sqr`, which is no operation',
  );
});

test('a file of answers in version 1 is marked afresh', async () => {
  const file = parseAnswerFile(readFileSync('web/lessons/fixtures/answers.json', 'utf8'));
  const marker = new ClassMarker(askDirectly, courseOf(new Map([['trials.md', lessonWith(TWICE)]]), {}));
  const [task] = await marker.tasks();
  expect(await marker.mark(file, task)).toMatchObject({ outcome: 'done' });
  file.answers[0].work = { shaderscope: 2 };
  expect(await marker.mark(file, task)).toMatchObject({ outcome: 'unmarked' });
});

test('a direction has length 1', () => {
  for (const call of parseTrial('float', 'f', 'vec3 unit').calls) {
    expect(Math.hypot(...call.match(/-?\d\.\d+/g).map(Number))).toBeCloseTo(1, 2);
  }
});

// Here there is no GPU, so an answer that reached one would get another message.
test('a loop that never ends is not given to the teacher’s GPU', async () => {
  const course = courseOf(new Map([['trials.md', lessonWith('picture matches')]]), {});
  const [step] = (await parseLesson(course.lessons[0].text)).steps;
  const endless = body('for (int i = 0; i < 5;) x += 1.0; return x;');
  const work = packWork(step, {
    ...step.document,
    project: setCode(step.document.project, 'Image', endless),
  });
  const file = parseAnswerFile(answerFileText('Bo', 'Trials', [{ lesson: 'Trials', step: 'Twice', work }]));
  const marker = new ClassMarker(askDirectly, course);
  expect(await marker.mark(file, (await marker.tasks())[0])).toMatchObject({
    outcome: 'unmarked',
    problem: expect.stringContaining('line 1: this loop has not ended'),
  });
}, 120_000);
