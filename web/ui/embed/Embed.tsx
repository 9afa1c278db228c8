// What a `<shader-scope>` shows. The editor and the outputs load only where they are asked for.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { PreviewPane } from '../preview/PreviewPane';
import { useLoaded } from '../widgets/hooks';
import type { Workspace } from '../workspace/workspace';
import type { Panes } from './attributes';

/** A copy of the picture for print, where a live canvas may come out blank. */
function PrintedStill({ workspace }: { workspace: Workspace }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const shown = useComputed(() => workspace.status.value.shown).value;
  const pausedAt = useComputed(() => !workspace.status.value.isPlaying && workspace.status.value.time).value;
  const image = useLoaded(
    () => workspace.player.readImage(),
    [shown, pausedAt, workspace.isOnScreen.value],
  ).value;
  useEffect(() => {
    if (!image || !canvas.current) return;
    Object.assign(canvas.current, { width: image.width, height: image.height });
    canvas.current.getContext('2d')?.putImageData(image, 0, 0);
  }, [image]);
  return <canvas class="printed" ref={canvas} />;
}

export function Embed({ workspace, panes }: { workspace: Workspace; panes: Panes }): JSX.Element {
  const { source, preview, outputs } = panes;
  const hasCode = source || outputs.length > 0;
  const code = useLoaded(() => (hasCode ? import('./code') : undefined), [hasCode]).value;
  return (
    <div class={hasCode ? 'embed with-code' : 'embed alone'}>
      {source && (code ? <code.SourcePane workspace={workspace} /> : <div />)}
      {(preview || outputs.length > 0) && (
        <div class="results">
          {preview && (
            <PreviewPane workspace={workspace}>
              <PrintedStill workspace={workspace} />
            </PreviewPane>
          )}
          {outputs.length > 0 &&
            (code ? <code.OutputPane workspace={workspace} outputs={outputs} /> : <div />)}
        </div>
      )}
    </div>
  );
}
