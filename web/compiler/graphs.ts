// Lays out a graph that the compiler gave.
import dagre from '@dagrejs/dagre';
import type { Graph, GraphEdge, GraphNode } from './types';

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

export interface Drawing {
  width: number;
  height: number;
  /** Each is placed by its centre, and its first line is its title. */
  nodes: (GraphNode & Point & { width: number; height: number })[];
  edges: (GraphEdge & Point & { points: Point[] })[];
}

/** A long block shows its start, where the phis are, and its end, where the branch is. */
function shownLines({ id: title, lines: body }: GraphNode): string[] {
  const hidden = body.length - MOST_LINES_IN_NODE + 1;
  const kept = hidden > 1 ? body.toSpliced(MOST_LINES_IN_NODE - 3, hidden, `⋯ ${hidden} more`) : body;
  return [title, ...kept].map((line) =>
    line.length > WIDEST_LINE ? `${line.slice(0, WIDEST_LINE - 1)}…` : line,
  );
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
    const lines = shownLines(node);
    const width = 20 + LETTER.width * Math.max(...lines.map(({ length }) => length));
    graph.setNode(node.id, { ...node, lines, width, height: 12 + LETTER.height * lines.length });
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
