// What the course on compilers says that our compiler does, and where. A failure here means that a lesson's words must
// follow a change in the compiler.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { askDirectly } from '../../web/compiler/service';
import { Attempt } from '../../web/lessons/attempt';
import { parseChecks } from '../../web/lessons/checks';
import { type LessonFile, lessonOf } from '../../web/lessons/course';
import { mark } from '../../web/lessons/marking';
import { courseIn } from './answers';

const course = courseIn('compilers');

/** By lesson and step. Each is a check of the step as it opens, or a pattern in the IR after the step's pass. */
const CLAIMS: Record<string, (string | RegExp)[]> = {
  'pipeline 4': [/= load %p\n.*= length .*\n.*= sub .*, 0\.6\n *%d: .* = var /],
  'types 1': [/= scale .*\n.*= load %sky\n.*= mul /],
  'types 3': [/: int = div .*\n.*= convert /],
  'ssa 2': [/%shade\w*: float = if /, 'ir lacks 0.2', 'ir has 0.9'],
  'ssa 3': ['spirv uses exactly 1 OpPhi'],
  'ssa 5': ['ir uses var', 'remarks has `shades`'],
  'constants 1': [/mul 2\.0, 4\.0/],
  'constants 2': ['ir has 0.125', 'ir uses exactly 2 div', 'ir uses no lt', 'ir uses no sqrt'],
  'constants 4': ['ir uses exactly 2 sin'],
  'constants 5': ['ir uses exactly 3 add in a loop'],
  'inlining 2': [/= block /, /exit @\w+ 0\.0/],
  'inlining 3': ['ir uses at least 3 call'],
  'inlining 5': ['ir uses exactly 6 length'],
  'dominators 1': ['ir uses exactly 1 if'],
  'dominators 4': ['ir uses exactly 4 if'],
  'loops 1': [/loop @\w+ \(%sum\w*: float = 0\.0, %i\w*: int = 1\)/],
  'loops 2': ['remarks has the copies would be larger than the loop'],
  'loops 3': ['ir uses pow in a loop'],
  'loops 4': ['ir uses exactly 3 loop'],
  'redundancy 1': ['ir uses exactly 2 sin after common'],
  'redundancy 2': ['ir uses exactly 2 length', 'ir uses exactly 1 distance'],
  'redundancy 3': [
    /= add (1\.0, %\w+|%\w+, 1\.0)\n[\s\S]*= loop /,
    'ir uses exactly 2 div in a loop after hoist',
  ],
  'redundancy 5': ['ir uses sample in a loop'],
  'floats 1': ['ir uses exactly 1 mul', 'ir has , 0.0'],
  'floats 2': ['ir uses add', 'ir uses sub'],
  'floats 3': ['ir uses exactly 2 mul', 'ir uses div'],
  'floats 4': ['ir uses exactly 1 mul', 'ir uses no div'],
  'liveness 2': ['figure live scalars is exactly 12'],
  'liveness 4': ['figure live scalars is at least 24'],
  'uniformity 1': ['ir uses exactly 3 if', 'figure divergent branches is exactly 2'],
  'uniformity 2': ['ir uses exactly 2 loop in an if'],
  'uniformity 4': ['errors has fwidth'],
  'spirv 1': ['spirv uses Sin', 'spirv has OpConstant %float 20'],
  'spirv 2': ['spirv uses OpFNegate', 'spirv uses FMax'],
  'spirv 3': ['spirv uses exactly 3 OpFMul', 'spirv uses no OpVectorTimesScalar'],
  'spirv 4': ['spirv uses OpSDiv'],
  'legalizing 1': [/= bitcast /, 'ir uses no is_nan after expand-operations'],
  'legalizing 2': ['errors has line 5:'],
  'legalizing 3': ['ir uses var after hide-constants'],
  'legalizing 4': [/: bool.* = loop /],
};

test.each(Object.entries(CLAIMS))('the compiler does what %s says', async (place, claims) => {
  const [name, number] = place.split(' ');
  const file = course.lessons.find((each) => each.name === name) as LessonFile;
  const step = (await lessonOf(course, file)).steps[Number(number) - 1];
  const { document } = step;
  for (const claim of claims) {
    if (typeof claim === 'string') {
      const { problem } = await mark(
        askDirectly,
        { ...step, checks: parseChecks([claim], false) },
        { document },
      );
      expect(problem, claim).toBeUndefined();
    } else {
      const { text } = await new Attempt(askDirectly, document.project).ir('Image', document.view.step);
      expect(text).toMatch(claim);
    }
  }
});

/** What each file that a lesson points to must be about, by the comment that opens it. */
const SUBJECTS: Record<string, RegExp> = {
  'debug/src/non_finite.rs': /NaN/,
  'debug/src/probe.rs': /draw/,
  'debug/src/recorder.rs': /invocation/,
  'debug/src/watch.rs': /watch/,
  'glsl/src/check/operator.rs': /type rules/,
  'glsl/src/parse/expression.rs': /precedence/,
  'interp/src/lib.rs': /on the CPU/,
  'ir/src/op/table.rs': /one row/,
  'ir/src/validate/mod.rs': /rules/,
  'opt/src/analysis/divergence.rs': /divergence/,
  'opt/src/analysis/dominators.rs': /dominator tree/,
  'opt/src/analysis/flow_graph.rs': /basic blocks/,
  'opt/src/analysis/liveness.rs': /Liveness/,
  'opt/src/analysis/speculation.rs': /Speculation/,
  'opt/src/legalize/exits/mod.rs': /jumps/,
  'opt/src/legalize/expand/mod.rs': /lacks/,
  'opt/src/legalize/hide_constants.rs': /Hides/,
  'opt/src/legalize/mod.rs': /target lacks/,
  'opt/src/legalize/refuse.rs': /WebGPU lacks/,
  'opt/src/passes/algebra.rs': /exactly/,
  'opt/src/passes/branches.rs': /Branch folding/,
  'opt/src/passes/common.rs': /Common subexpression/,
  'opt/src/passes/constants.rs': /Sparse conditional/,
  'opt/src/passes/dead_code.rs': /dead code/,
  'opt/src/passes/fast_math.rs': /real numbers/,
  'opt/src/passes/hoist.rs': /Loop-invariant/,
  'opt/src/passes/inline.rs': /Inlining/,
  'opt/src/passes/promote.rs': /SSA/,
  'opt/src/passes/split.rs': /each member/,
  'opt/src/passes/unroll.rs': /unrolling/,
  'opt/src/pipeline.rs': /order/,
  'preprocess/src/expand.rs': /Macro expansion/,
  'preprocess/src/lexer.rs': /tokens/,
  'spirv/src/emit/mod.rs': /SPIR-V words/,
  'spirv/src/emit/operations.rs': /opcode/,
  'tree/src/lower/expression.rs': /Expressions/,
  'wgsl/src/uniformity/mod.rs': /derivative/,
};

test.each(course.lessons)('the files that $name points to are about what it says', ({ text }) => {
  const paths = [...text.matchAll(/`crate\/([^`]+)`/g)].map(([, path]) => path);
  expect(paths).not.toEqual([]);
  for (const path of paths) {
    const comment = readFileSync(`crate/${path}`, 'utf8').match(/^\/\/!.*/gm) ?? [];
    expect(SUBJECTS, path).toHaveProperty([path]);
    expect(comment.map((line) => line.slice(3)).join(''), path).toMatch(SUBJECTS[path]);
  }
});
