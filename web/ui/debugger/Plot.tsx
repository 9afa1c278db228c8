// A variable's values, one for each time that it was set. A click goes to that time.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { counted } from '../widgets/labels';
import type { Timeline, Variable } from './timeline';
import { numberText } from './values';

const MOST_POINTS = 500;
const MOST_LINES = 4;

interface PlotProps {
  timeline: Timeline;
  variable: Variable;
  frame: number;
  onGo(stop: number): void;
}

export function Plot({ timeline, variable, frame, onGo }: PlotProps): JSX.Element {
  const { count, writes, values } = useMemo(() => {
    const all = timeline.history(variable, frame);
    const writes = all.filter((_, index) => index % Math.ceil(all.length / MOST_POINTS) === 0);
    const values = writes.map((write) => timeline.value({ ...variable, write }).numbers.slice(0, MOST_LINES));
    return { count: all.length, writes, values };
  }, [timeline, variable.id, frame]);
  const finite = values.flat().filter(Number.isFinite);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const x = (index: number) => (100 * index) / Math.max(1, writes.length - 1);
  const y = (number: number) => (high > low ? (100 * (high - number)) / (high - low) : 50);
  const line = (lane: number) =>
    values
      .flatMap(({ [lane]: number = Number.NaN }, index) =>
        Number.isFinite(number) ? `${x(index)},${y(number)}` : [],
      )
      .join(' ');
  const now = x(writes.findLastIndex((write) => write <= variable.write));
  const go = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    onGo(timeline.stopAfter(writes[Math.round(((clientX - left) / width) * (writes.length - 1))] ?? 0));
  };
  const range =
    finite.length > 0 ? `, from ${numberText(low, 'float', 4)} to ${numberText(high, 'float', 4)}` : '';
  return (
    <figure class="plot">
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`Plot of ${variable.name}`}
        onPointerUp={go}
      >
        <path d={`M${now} 0V100`} />
        {values[0]?.map((_, lane, { length }) => (
          <polyline key={lane} class={length > 1 ? `lane-${lane}` : undefined} points={line(lane)} />
        ))}
      </svg>
      <figcaption>
        <code>{variable.name}</code> was set {counted(count, 'time')}
        {range}
      </figcaption>
    </figure>
  );
}
