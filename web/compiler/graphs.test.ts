import { expect, test } from 'vitest';
import { layOut } from './graphs';

test('a block lies below those that lead to it, and a long one shows its start and its end', () => {
  const node = (id, lines = []) => ({ id, lines, origins: [] });
  const edge = (from, to) => ({ from, to, isStructural: false });
  const nodes = [node('%1'), node('%2', [...'abcdefghij']), node('%3')];
  const edges = [edge('%1', '%2'), edge('%2', '%3'), edge('%3', '%2')];
  const [first, header, body] = layOut({ nodes, edges }, 'TB').nodes;
  expect(first.y < header.y && header.y < body.y).toBe(true);
  expect(header.lines).toEqual(['%2', 'a', 'b', 'c', '⋯ 5 more', 'i', 'j']);
});
