import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { channelOf, newProject, setChannel } from '../project/edit';
import type { Document } from '../project/model';
import { courseFromFiles } from './course';
import { parseLesson } from './format';
import { stillOf } from './settings';
import { stepText } from './step-text';

const block = (info: string, text: string): string => `\`\`\`${info}\n${text}\n\`\`\`\n\n`;
const SOURCE = block('glsl source', 'void mainImage(out vec4 c, vec2 p) {\n  c = vec4(0);\n}');
const lesson = (body: string, title = 'T'): string => `# ${title}\n\n## S\n\n${SOURCE}${body}`;

test('a step of the first release that starts from a link keeps its project and its settings', async () => {
  const link = readFileSync('web/project/fixtures/v1.link', 'utf8').trim();
  const view = 'output: debug\nthrough: promote\nstop: 3\nwatch: p.x\nbreakpoint: 2 if i == 3\nlayout: sides';
  const checks = 'wgsl has fn\nspirv lacks OpKill\nremarks lacks a | b\nsource has else';
  const text = `# T\n\n## S\n\n${block('link', `#${link.split('#').at(-1)}`)}${block('view', view)}${block('check', checks)}`;
  const [step] = (await parseLesson(text)).steps;
  expect(step.document.project.legacy).toBe(true);
  expect(step.document.view).toMatchObject({ output: 'debug', through: 'promote', stop: 3, layout: 'sides' });
  expect(step.document.view.breakpoints.at(-1)).toMatchObject({ line: 2, condition: 'i == 3' });
  expect(step.checks).toHaveLength(4);
});

test.each([
  [block('check', 'picture matches'), '`picture matches` needs a `solution` block'],
  [block('check', 'else Why not'), '`else Why not` is no check'],
  [block('check', 'figure weight is at most 3'), '`weight` is no figure'],
  [block('check', 'function float f(float)'), '`float` is not a type and a range'],
  [block('check', 'function mat2 f(float 0..1)'), 'a checked function takes and gives only'],
  [block('check', 'function float f(float unit)'), '`float unit` is not a type and a range'],
  [block('glsl source buffer a', 'x'), '`buffer a` is no tab'],
  [block('view', 'channel: 7 clouds'), '`7 clouds` is no value for `channel`'],
  [block('view', 'channel: 0 kittens'), '`0 kittens` is no value for `channel`'],
  [block('view', 'constructor: 1'), 'is no setting'],
  [block('question', 'Why?\n\n- [ ] No reason'), 'a question needs choices'],
  [block('glsl solution', '-c = vec4(1);\n+c = vec4(2);'), 'the source has no `c = vec4(1);` to replace'],
  [block('glsl solution', '+c = vec4(2);'), 'follows no `-` line'],
])('%j is refused with its step', async (body, message) => {
  await expect(parseLesson(lesson(body))).rejects.toThrow(message);
  await expect(parseLesson(lesson(body))).rejects.toThrow('In the step “S”');
});

test('no-break spaces are read as spaces', async () => {
  const text = lesson(block('check', 'ir uses sin'));
  const [step] = (await parseLesson(text.replaceAll(' ', '\u00a0'))).steps;
  expect(step).toMatchObject({ title: 'S', document: (await parseLesson(text)).steps[0].document });
  expect(step.checks).toHaveLength(1);
});

test('code, solutions and prose follow the language', async () => {
  const text = lesson(
    `Use \`mix(vec2(a), b, t)\`.\n\n${block('only hlsl', 'Mind the order.')}${block('hlsl source', 'float a;')}${block('hlsl solution', '-float a;\n+float b;\n+  float c;')}`,
  );
  const { languages, steps } = await parseLesson(text, 'hlsl');
  expect(languages).toEqual(['glsl', 'hlsl']);
  expect(steps[0].solved.project).toMatchObject({
    language: 'hlsl',
    passes: [{ code: 'float b;\n  float c;\n' }],
  });
  expect(JSON.stringify(steps[0].prose)).toMatch(/"text":"lerp\(float2\(a\), b, t\)".*Mind the order/);

  const other = await parseLesson(text, 'wgsl');
  expect([other.language, other.steps[0].solved]).toEqual(['glsl', undefined]);
  expect(JSON.stringify(other.steps[0].prose)).not.toContain('Mind');
});

test('a view is written as text where that says it all, and else as a link', async () => {
  const plain: Document = {
    project: newProject('void main() {}\n', { title: 'T', opt: 1, fastMath: true }),
    view: { tab: 'Image', output: 'spirv', target: 'vulkan', showsHeatMap: true, still: stillOf(8, 4) },
  };
  const channel = channelOf({ kind: 'keyboard' });
  const cases: [Document, string][] = [
    [plain, '```glsl source'],
    [{ ...plain, view: { ...plain.view, entry: 'main' } }, '```link'],
    [{ ...plain, project: setChannel(plain.project, 'Image', 0, channel) }, '```link'],
  ];
  for (const [document, form] of cases) {
    const text = await stepText(document);
    expect(text).toContain(form);
    expect((await parseLesson(`# T\n\n${text}`)).steps[0].document).toEqual(document);
  }
});

test('files make a course in the order of its list, or else of their names', async () => {
  const files = [new File([lesson('', 'Ten')], '10.md'), new File([lesson('', 'Two')], '2.md')];
  const list = new File([`# Both\n\nAbout.\n\n${block('lessons', 'a/10.md\n2.md')}`], 'course.md');
  const names = async (given: File[]) => (await courseFromFiles(given)).lessons.map(({ name }) => name);
  expect(await names(files)).toEqual(['2', '10']);
  expect(await names([...files, list])).toEqual(['a/10', '2']);
  await expect(names([files[0], list])).rejects.toThrow(
    'The course lists 2.md. Open that file together with it.',
  );
  await expect(names([...files, new File(['Words'], '3.md')])).rejects.toThrow('3.md: A lesson needs');
  await expect(names([...files, new File([lesson('', 'Two')], '3.md')])).rejects.toThrow(
    '2.md and 3.md are both called “Two”',
  );
});
