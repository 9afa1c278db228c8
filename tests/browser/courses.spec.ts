// Every task of both courses, with right and wrong answers. They are handed in as a class's files, so that one page
// marks them all.
import { runnerImport } from 'vite';
import type * as Class from '../lessons/class';
import { button, expect, open, pick, project, test, toy } from './support';

for (const id of ['shaders', 'compilers']) {
  test(`each task on ${id} accepts the right answers and refuses the wrong ones`, async ({ page }) => {
    test.setTimeout(600_000);
    // The page's modules import JSON in a way that only Vite can load.
    const { module } = await runnerImport<typeof Class>('/tests/lessons/class.ts');
    const { course, students } = await module.classFor(id);
    await open(page, project(toy('vec4(0)')));
    await button(page, 'Lessons').click();
    await pick(
      page,
      () => button(page.getByRole('region', { name: course.title }), 'Mark a class’s answers').click(),
      ...students.map(({ name, file }) => [`${name}.json`, file]),
    );
    await expect(page.getByText(`Marked ${students.length} students.`)).toBeVisible({ timeout: 580_000 });

    const rows = await page
      .locator('.sheet tbody tr')
      .evaluateAll((rows) =>
        rows.map((row) => [...row.querySelectorAll('button')].map(({ title }) => title)),
      );
    const misjudged = students.flatMap(({ name, isRight, answerCount }, index) => {
      const marks = rows[index].filter((mark) => !mark.endsWith(': Not tried.'));
      expect(marks.length, name).toBe(answerCount);
      const expected = isRight ? /: Done\.$/ : /: Not done\. ./;
      return marks.filter((mark) => !expected.test(mark)).map((mark) => `${name}: ${mark}`);
    });
    expect(misjudged).toEqual([]);
  });
}
