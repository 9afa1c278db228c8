// Where a run's NaN or infinity was made, and the lines by which it came to the result.
import type { JSX } from 'preact';
import type { NonFinite } from '../../compiler/types';
import { Prose } from '../widgets/Prose';
import type { Timeline } from './timeline';

/** A longer path shows only the steps nearest to its beginning. */
const MOST_STEPS = 16;

interface StoryProps {
  timeline: Timeline;
  origin: NonFinite;
  stop: number;
  onGo(stop: number): void;
}

export function NonFiniteStory({ timeline, origin, stop, onGo }: StoryProps): JSX.Element {
  const path = timeline.recording.nonFinitePath;
  const lineOf = ({ site }: NonFinite) => timeline.site(site).line;
  const sentence = (step: NonFinite) =>
    `On line ${lineOf(step)}, \`${step.operation}\` gives \`${step.result}\`.`;
  const kind = origin.isNan ? 'NaN' : 'infinity';
  const here = [origin, ...path].find((step) => step.stop === stop);
  // An origin past the end of the recording cannot be visited.
  const told = here ?? (origin.stop === undefined ? origin : undefined);
  return (
    <>
      <p>
        {origin.stop !== undefined && (
          <button type="button" class="quiet offer" onClick={() => onGo(origin.stop ?? 0)}>
            {path.length > 0 ? `Where did this ${kind} come from?` : `Go to the first ${kind}`}
          </button>
        )}
        {path.length === 0 && <span>The run makes one, but the result has none.</span>}
        {told && (
          <span>
            <Prose text={sentence(told)} />
          </span>
        )}
      </p>
      {here && path.length > 1 && (
        <p class="path">
          It came to the result by way of
          {path
            .toReversed()
            .slice(0, MOST_STEPS)
            .map((step, index) => (
              <button
                key={index}
                type="button"
                class="quiet"
                disabled={step.stop === undefined}
                aria-current={step.stop === stop ? 'step' : undefined}
                onClick={() => onGo(step.stop ?? 0)}
              >
                {index > 0 && '→ '}line {lineOf(step)}
              </button>
            ))}
          {path.length > MOST_STEPS && '→ …'}
        </p>
      )}
    </>
  );
}
