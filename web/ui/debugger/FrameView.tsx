// Covers the preview with a picture of one expression, or of the work that each pixel takes, and gives its legend.

import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Probe, Request } from '../../compiler/types';
import type { PassName } from '../../project/model';
import type { Frame } from '../../render/core/inputs';
import { useLoaded } from '../widgets/hooks';
import { IconButton } from '../widgets/Icon';
import { Prose } from '../widgets/Prose';
import { sourcesOf } from '../workspace/places';
import { redraw, replayOf } from '../workspace/redraw';
import type { Workspace } from '../workspace/workspace';
import { type Fitted, fit, RAMP_GRADIENT } from './fit';
import { numberText } from './values';

export interface Probing {
  probe: Probe;
  /** The legend's heading, with any code in backticks. */
  title: string;
  /** The request in which the expression was selected. Its offsets hold only for that text. */
  request?: Request;
}

/** The text that is selected in the editor, if that is part of what was compiled. */
export function selectedExpression({ inspection }: Workspace, request: Request): Probing | undefined {
  const { tab, from = 0, to = 0 } = inspection.selection.value ?? {};
  const source = sourcesOf(request).findIndex(({ name }) => name === tab);
  const text = sourcesOf(request)[source]?.text ?? '';
  const bytes = (end: number) => new TextEncoder().encode(text.slice(0, end)).length;
  const code = text.slice(from, to).trim();
  const start = text.indexOf(code, from);
  return code
    ? {
        probe: { expression: [source, bytes(start), bytes(start + code.length)] },
        title: `\`${code}\``,
        request,
      }
    : undefined;
}

function Legend({ low, high, lanes, hasNonFinite }: Fitted): JSX.Element {
  if (lanes === 0) return <span>No pixel comes to it.</span>;
  const text = (number: number) => numberText(number, 'float', 5).replace(/\.0$/, '');
  return (
    <>
      {low <= high && (
        <>
          <code>{text(low)}</code>
          <span
            class="ramp"
            role="img"
            aria-label="to"
            style={{ background: lanes === 1 ? RAMP_GRADIENT : 'linear-gradient(to right, #000, #fff)' }}
          />
          <code>{text(high)}</code>
        </>
      )}
      {lanes > 1 && <span class="place">{lanes === 2 ? 'xy as red, green' : 'xyz as red, green, blue'}</span>}
      {hasNonFinite && <span class="place">magenta is NaN or infinite</span>}
    </>
  );
}

interface FrameViewProps {
  workspace: Workspace;
  tab: PassName;
  request: Request;
  frame: Frame;
  /** The face of a cube, or the first sample of a block of sound. */
  part: number;
  probing: Probing;
  onClose(): void;
}

export function FrameView({
  workspace,
  tab,
  request,
  frame,
  part,
  probing,
  onClose,
}: FrameViewProps): JSX.Element {
  const { probe, title } = probing;
  const { value, error } = useLoaded(async () => {
    const floats = await redraw(workspace, await replayOf(workspace, tab, part), { ...request, probe });
    return { probe, fitted: fit(floats, probe === 'work') };
  }, [request, frame, part, probe]);
  const fitted = value?.probe === probe ? value.fitted : undefined;
  useLayoutEffect(() => {
    workspace.inspection.overlay.value = fitted?.image;
    return () => {
      workspace.inspection.overlay.value = undefined;
    };
  }, [fitted]);
  return (
    <section class="toolbar legend" aria-label="Legend">
      <span class="caption">
        <Prose text={error ? `${title}: ${error.message}` : title} />
      </span>
      {fitted ? <Legend {...fitted} /> : !error && 'Drawing…'}
      <IconButton icon="close" label="Show the shader’s picture again" onClick={onClose} />
    </section>
  );
}
