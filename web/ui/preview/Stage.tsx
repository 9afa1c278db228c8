// The canvas, sized to fit its pane, and the messages shown over it.
import { effect, useComputed, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { CompilerCrash } from '../../compiler/client';
import type { Size } from '../../render/core/backend';
import { hasMemory } from '../../render/memory';
import { Prose } from '../widgets/Prose';
import type { Workspace } from '../workspace/workspace';
import { PixelPicker } from './PixelPicker';

/** For a preview that has never had a size, such as one on a slide not yet shown. */
const UNSEEN_SIZE: Size = { width: 640, height: 360 };

function pixelsFor(box: Size | undefined, resolution: number | Size): Size {
  if (typeof resolution !== 'number') return resolution;
  const scaled = (side: number) => Math.max(1, Math.round(side * resolution));
  return box ? { width: scaled(box.width), height: scaled(box.height) } : UNSEEN_SIZE;
}

/**
 * Keeps a paused picture's size until it plays again, where a new size would crop what its buffers have built up,
 * or move the pixel that is being debugged.
 */
function holdPausedPicture({ status, resolution, view }: Workspace): void {
  const scale = resolution.peek();
  const { isPlaying, shown, frame, width, height } = status.peek();
  if (isPlaying || !shown || typeof scale !== 'number') return;
  const hasHistory = frame > 0 && hasMemory(shown);
  if (!hasHistory && !view.peek().pixel) return;
  const size = { width, height };
  resolution.value = size;
  const stop = effect(() => {
    if (!status.value.isPlaying) return;
    if (resolution.peek() === size) resolution.value = scale;
    stop();
  });
}

function messageFor(workspace: Workspace): string | undefined {
  if (workspace.isDownloading.value) return 'Downloading the rest of the compiler, which this source needs…';
  const failure = workspace.failure.value;
  if (failure)
    return failure instanceof CompilerCrash
      ? `${failure.message} The fault is ours, and your source is safe. Share gives a link that reproduces it.`
      : failure.message;
  const { problem, notice } = workspace.status.value;
  if (problem || workspace.running.value) return problem ?? notice;
  const error = workspace.build.value?.diagnostics.find(({ severity }) => severity === 'error');
  const place = error?.location && `${error.location.file}, line ${error.location.start.line}: `;
  return error && `No picture. ${place ?? ''}${error.message}`;
}

export function Stage({ workspace }: { workspace: Workspace }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const box = useSignal<Size | undefined>(undefined);
  const { player } = workspace;

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    player.canvas.setAttribute('aria-label', 'Preview');
    player.canvas.setAttribute('role', 'img');
    player.canvas.tabIndex = 0;
    element.append(player.canvas);

    const measure = () => {
      const { clientWidth: width, clientHeight: height } = element;
      const old = box.peek();
      if (width === 0 || height === 0 || (width === old?.width && height === old.height)) return;
      if (old) holdPausedPicture(workspace);
      box.value = { width, height };
    };
    let isInView = true;
    const noteVisibility = () => {
      workspace.isOnScreen.value = isInView && !document.hidden;
    };
    const sizes = new ResizeObserver(measure);
    const visibility = new IntersectionObserver((entries) => {
      isInView = entries.at(-1)?.isIntersecting ?? true;
      noteVisibility();
    });
    measure();
    sizes.observe(element);
    visibility.observe(element);
    document.addEventListener('visibilitychange', noteVisibility);
    const stop = effect(() => player.resize(pixelsFor(box.value, workspace.resolution.value)));
    return () => {
      stop();
      sizes.disconnect();
      visibility.disconnect();
      document.removeEventListener('visibilitychange', noteVisibility);
    };
  }, [workspace, player, box]);

  const message = useComputed(() => messageFor(workspace)).value;
  const look = useComputed(() => workspace.status.value.shown?.alpha ?? 'blank').value;
  const size = workspace.resolution.value;
  const aspect = typeof size === 'number' ? undefined : size.width / size.height;
  const isPicking = workspace.inspection.output.value === 'debug';
  return (
    <div class={`stage stage-${look}${isPicking ? ' picking' : ''}`}>
      <div class={aspect ? 'frame fixed' : 'frame'} style={{ '--aspect': aspect }} ref={frame} />
      {isPicking && <PixelPicker workspace={workspace} />}
      {look === 'blank' && workspace.progress.value === 'working' && <span class="spinner" />}
      {message && (
        <p class="stage-message" role="status">
          <Prose text={message} />
        </p>
      )}
    </div>
  );
}
