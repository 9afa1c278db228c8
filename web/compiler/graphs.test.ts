import { expect, test } from 'vitest';
import { flowGraph, layOut } from './graphs';

const LOOP = `%main = OpFunction %void None %3
%1 = OpLabel
OpBranch %2
%2 = OpLabel
OpLoopMerge %5 %4 None
OpBranchConditional %again %3 %5
%3 = OpLabel
OpSelectionMerge %4 None
OpSwitch %n %4 7 %5
%4 = OpLabel
OpBranch %2
%5 = OpLabel
OpReturn
OpFunctionEnd`;

test('each branch is an edge, and each block lies below those that lead to it', () => {
  const graph = flowGraph({ text: LOOP, links: [] });
  const taken = graph.edges.filter(({ isStructural }) => !isStructural);
  expect(taken.map(({ from, to, label = '' }) => `${from}${to}${label}`)).toEqual([
    '%1%2',
    '%2%3true',
    '%2%5false',
    '%3%4default',
    '%3%57',
    '%4%2',
  ]);
  const [first, header, body] = layOut(graph, 'TB').nodes;
  expect(first.y < header.y && header.y < body.y).toBe(true);
});
