// Over the picture while the debugger is open: a click picks a pixel, and a probe's picture may cover it.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { entryPoint } from '../../render/core/backend';
import { Picture } from '../widgets/Picture';
import type { Workspace } from '../workspace/workspace';

function countsFromBottom({ running, tab }: Workspace): boolean {
  const scene = running.value?.scene;
  const pass = scene?.passes.find(({ name }) => name === tab.value);
  return scene?.origin === 'lower-left' && !(pass && entryPoint(pass.shader, 'compute'));
}

/** A vertex, a sample and a face of a cube have no place in the picture. */
function isInPicture({ tab, view, compiled }: Workspace): boolean {
  const entry = compiled.value?.summary.reflection?.entryPoints.find(({ name }) => name === view.value.entry);
  return entry?.stage !== 'vertex' && !['Vertex', 'Sound', 'Cube A'].includes(tab.value);
}

function pick(workspace: Workspace, event: PointerEvent): void {
  const { player } = workspace;
  if (event.target !== player.canvas || event.button !== 0 || !isInPicture(workspace)) return;
  // The shader must not see this as its mouse, or the frame would change under the click.
  event.stopPropagation();
  const { left, top, width, height } = player.canvas.getBoundingClientRect();
  const place = (share: number, side: number) => Math.max(0, Math.min(side - 1, Math.floor(share * side)));
  const x = place((event.clientX - left) / width, player.status.width);
  const row = place((event.clientY - top) / height, player.status.height);
  player.pause();
  workspace.look({
    pixel: [x, countsFromBottom(workspace) ? player.status.height - 1 - row : row],
    stop: undefined,
  });
}

export function PixelPicker({ workspace }: { workspace: Workspace }): JSX.Element {
  // The canvas is replaced when the API changes, and the status changes with its first frame.
  const canvas = useComputed(() => workspace.status.value && workspace.player.canvas).value;
  const [box, setBox] = useState({});
  useLayoutEffect(() => {
    const frame = canvas.parentElement;
    const onPointerDown = (event: PointerEvent) => pick(workspace, event);
    const sizes = new ResizeObserver(() => {
      const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = canvas;
      setBox({ left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    });
    for (const element of [canvas, frame]) if (element) sizes.observe(element);
    frame?.addEventListener('pointerdown', onPointerDown, { capture: true });
    return () => {
      sizes.disconnect();
      frame?.removeEventListener('pointerdown', onPointerDown, { capture: true });
    };
  }, [workspace, canvas]);

  const width = useComputed(() => workspace.status.value.width).value;
  const height = useComputed(() => workspace.status.value.height).value;
  const [overlay, pixel] = [workspace.inspection.overlay.value, workspace.view.value.pixel];
  const share = (at: number, side: number) => `${(100 * (Math.min(at, side - 1) + 0.5)) / side}%`;
  const rowOf = (y: number) => (countsFromBottom(workspace) ? Math.max(0, height - 1 - y) : y);
  return (
    <div class="picker" style={box}>
      {overlay && <Picture image={overlay} label="Values over the frame" />}
      {pixel && isInPicture(workspace) && (
        <span style={{ left: share(pixel[0], width), top: share(rowOf(pixel[1]), height) }} />
      )}
    </div>
  );
}
