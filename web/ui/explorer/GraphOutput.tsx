// The call graph and the control-flow graph, drawn, and linked to the source as the listings are.

import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Drawing } from '../../compiler/graphs';
import { ask } from '../../compiler/shared';
import { optionsOf, Select } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { IconButton } from '../widgets/Icon';
import { Styles } from '../widgets/Styles';
import type { PaneProps } from '../workspace/pane';
import { followed, isWithin, placesOf, pointAt, reveal, sourcesOf } from '../workspace/places';
import { forVulkan, stepKeys } from '../workspace/steps';
import css from './tools.css?inline';

const ZOOM_STEP = 1.25;

/** A curve that starts and ends at its first and last points, and rounds the corners at the others. */
function pathThrough(points: Drawing['edges'][number]['points']): string {
  const pieces = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? 'M' : 'L'}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return pieces.join('');
}

function Graph({
  workspace,
  compiled,
  drawing,
  zoom,
  label,
}: PaneProps & { drawing: Drawing; zoom: number; label: string }): JSX.Element {
  const { width, height, nodes, edges } = drawing;
  const wanted = followed(workspace);
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = scroller.current;
    const node = box?.querySelector('.lit') ?? box?.querySelector('.node');
    if (!box || !node) return;
    const [inner, outer] = [node.getBoundingClientRect(), box.getBoundingClientRect()];
    box.scrollBy(
      inner.x - outer.x + (inner.width - outer.width) / 2,
      inner.y - outer.y + (inner.height - outer.height) / 2,
    );
  }, [drawing, zoom, wanted[1]]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="graph" ref={scroller} aria-label={label} tabIndex={0}>
      <svg
        width={zoom * width}
        height={zoom * height}
        viewBox={`0 0 ${width} ${height}`}
        role="img"
        aria-label={`${label}, drawn`}
      >
        <marker id="arrow" viewBox="0 0 8 8" refX={8} refY={4} markerWidth={7} markerHeight={7} orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {edges.map(({ points, label, x, y, isStructural }, index) => (
          <g key={index} class={isStructural ? 'edge structural' : 'edge'}>
            <path d={pathThrough(points)} marker-end="url(#arrow)" />
            {label && (
              <text x={x} y={y}>
                {label}
              </text>
            )}
          </g>
        ))}
        {nodes.map(({ id, lines, origins, x, y, width, height }) => {
          const chains = origins.map((chain) => placesOf(chain, sourcesOf(compiled.request)));
          const places = chains.flatMap((chain) => chain.slice(0, 1));
          return (
            <g
              key={id}
              class={chains.flat().some((place) => isWithin(place, wanted)) ? 'node lit' : 'node'}
              transform={`translate(${x - width / 2} ${y - height / 2})`}
              onPointerEnter={() => pointAt(workspace, places)}
              onPointerLeave={() => pointAt(workspace)}
              onPointerUp={() => reveal(workspace, places)}
            >
              <rect width={width} height={height} rx={6} />
              {lines.map((line, row) => (
                <text key={row} x={10} y={6 + ((row + 0.5) * (height - 12)) / lines.length}>
                  {line}
                </text>
              ))}
            </g>
          );
        })}
      </svg>
    </section>
  );
}

interface GraphViewProps extends PaneProps {
  drawing: Drawing | undefined;
  error: Error | undefined;
  label: string;
  /** The toolbar's controls and caption. */
  children: ComponentChildren;
}

export function GraphView({ drawing, error, children, ...props }: GraphViewProps): JSX.Element {
  const [zoom, setZoom] = useState(1);
  return (
    <div class="listing">
      <Styles css={css} />
      <div class="toolbar">
        {children}
        <IconButton icon="minus" label="Zoom out" onClick={() => setZoom(zoom / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => setZoom(zoom * ZOOM_STEP)} />
      </div>
      {drawing ? <Graph {...props} drawing={drawing} zoom={zoom} /> : <p class="empty">{error?.message}</p>}
    </div>
  );
}

export function GraphOutput({ output, ...props }: PaneProps & { output: 'calls' | 'flow' }): JSX.Element {
  const { workspace, compiled } = props;
  const { request, summary } = compiled;
  const { step: key = '', function: only } = workspace.view.value;
  const step = Math.max(0, stepKeys(summary.steps).indexOf(key));
  const functions = useLoaded(
    () => (output === 'flow' ? ask('spirvFunctions', forVulkan(request)) : undefined),
    [request],
  ).value;
  const name = only && functions?.includes(only) ? only : functions?.[0];
  const { value: drawing, error } = useLoaded(
    () =>
      output === 'calls'
        ? ask('callGraph', request, step)
        : name
          ? ask('flowGraph', forVulkan(request), name)
          : undefined,
    [request, step, name],
  );
  return (
    <GraphView {...props} drawing={drawing} error={error} label={output === 'calls' ? 'Calls' : 'Blocks'}>
      {functions && functions.length > 1 && (
        <Select
          label="Function"
          options={optionsOf(functions)}
          value={name ?? ''}
          onChange={(name) => workspace.look({ function: name })}
        />
      )}
      <span class="caption">
        {output === 'calls'
          ? `Which function calls which, after ${summary.steps[step]?.name}.`
          : 'The SPIR-V’s blocks. Dashed edges only mark structure.'}
      </span>
    </GraphView>
  );
}
