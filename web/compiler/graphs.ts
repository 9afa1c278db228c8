// The call graph of the IR and the control-flow graph of the SPIR-V, read from their listings and laid out.
import dagre from '@dagrejs/dagre';
import { functionsOf } from './listing';
import type { Listing, SourceLine } from './types';

/** Laying out more takes seconds, and gives a drawing that nobody can read. */
const MOST_NODES = 300;
const MOST_LINES_IN_NODE = 6;
const WIDEST_LINE = 52;
/** Of the font that the nodes are drawn in. */
const LETTER = { width: 6.7, height: 15 };

interface Point {
  x: number;
  y: number;
}

interface Node {
  id: string;
  /** The first is its title. */
  lines: string[];
  /** For each instruction in it, where that came from. */
  origins: SourceLine[][];
}

interface Edge {
  from: string;
  to: string;
  label?: string;
  /** Says where a construct ends or a loop goes on. Control never takes it. */
  isStructural?: boolean;
}

export interface Graph {
  nodes: Node[];
  edges: Edge[];
}

export interface Drawing {
  width: number;
  height: number;
  /** Each is placed by its centre. */
  nodes: (Node & Point & { width: number; height: number })[];
  edges: (Edge & Point & { points: Point[] })[];
}

export function callGraph({ text, links }: Listing): Graph {
  const [lines, functions] = [text.split('\n'), functionsOf(text)];
  const originsAt = new Map(links.map(({ line, origins }) => [line, origins]));
  const edges = functions.flatMap(({ name: from, first, last }) => {
    const counts = new Map<string, number>();
    for (const line of lines.slice(first, last)) {
      const callee = /(?:^\s*|= )call ("(?:[^"\\]|\\.)*"|\S+)/.exec(line)?.[1];
      if (callee) counts.set(callee, (counts.get(callee) ?? 0) + 1);
    }
    return [...counts].map(([to, count]) => ({ from, to, label: count > 1 ? `×${count}` : undefined }));
  });
  const nodes = functions.map(({ name, first }) => ({
    id: name,
    lines: [name],
    origins: [originsAt.get(first) ?? []],
  }));
  return { nodes, edges };
}

function edgesOf(from: string, [opcode, ...operands]: string[]): Edge[] {
  const edge = (index: number, label?: string, isStructural?: boolean) => ({
    from,
    to: operands[index] ?? '',
    label,
    isStructural,
  });
  if (opcode === 'OpBranch') return [edge(0)];
  if (opcode === 'OpBranchConditional') return [edge(1, 'true'), edge(2, 'false')];
  if (opcode === 'OpSelectionMerge') return [edge(0, 'merge', true)];
  if (opcode === 'OpLoopMerge') return [edge(0, 'merge', true), edge(1, 'continue', true)];
  if (opcode !== 'OpSwitch') return [];
  return operands.flatMap((_, index) =>
    index % 2 ? edge(index, index === 1 ? 'default' : operands[index - 1]) : [],
  );
}

/** A long block shows its start, where the phis are, and its end, where the branch is. */
function shorten([title = '', ...body]: string[]): string[] {
  const hidden = body.length - MOST_LINES_IN_NODE + 1;
  const kept = hidden > 1 ? body.toSpliced(MOST_LINES_IN_NODE - 3, hidden, `⋯ ${hidden} more`) : body;
  return [title, ...kept].map((line) =>
    line.length > WIDEST_LINE ? `${line.slice(0, WIDEST_LINE - 1)}…` : line,
  );
}

/** Of a listing of one function. */
export function flowGraph({ text, links }: Listing): Graph {
  const originsAt = new Map(links.map(({ line, origins }) => [line, origins]));
  const { nodes, edges }: Graph = { nodes: [], edges: [] };
  for (const [index, line] of text.split('\n').entries()) {
    const [words, block] = [line.trim().split(' '), nodes.at(-1)];
    if (words[2] === 'OpLabel') nodes.push({ id: words[0] ?? '', lines: words.slice(0, 1), origins: [] });
    else if (block && words[0] !== 'OpFunctionEnd') {
      block.lines.push(line.trim());
      block.origins.push(originsAt.get(index + 1) ?? []);
      edges.push(...edgesOf(block.id, words));
    }
  }
  return { nodes: nodes.map((node) => ({ ...node, lines: shorten(node.lines) })), edges };
}

export function layOut({ nodes, edges }: Graph, direction: 'TB' | 'LR'): Drawing {
  if (nodes.length > MOST_NODES) {
    throw new Error(
      `This graph has ${nodes.length} nodes, and only ${MOST_NODES} can be drawn. At -O1 the functions stay apart, and are smaller.`,
    );
  }
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 20, ranksep: 32, marginx: 16, marginy: 16 });
  for (const node of nodes) {
    const width = 20 + LETTER.width * Math.max(...node.lines.map(({ length }) => length));
    graph.setNode(node.id, { ...node, width, height: 12 + LETTER.height * node.lines.length });
  }
  for (const [index, edge] of edges.entries()) {
    const label = { width: LETTER.width * (edge.label?.length ?? 0), height: LETTER.height, labelpos: 'c' };
    graph.setEdge(
      edge.from,
      edge.to,
      { ...edge, ...label, weight: edge.isStructural ? 1 : 4 },
      String(index),
    );
  }
  dagre.layout(graph);
  const { width = 0, height = 0 } = nodes.length > 0 ? graph.graph() : {};
  return {
    width,
    height,
    nodes: nodes.map(({ id }) => graph.node(id)),
    edges: graph.edges().map((edge) => graph.edge(edge)),
  };
}
