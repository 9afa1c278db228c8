// The preview's clock and switches.
import { useComputed, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import type { Size } from '../../render/core/backend';
import { hasSound, usesDevices } from '../../render/core/scene';
import { Select } from '../widgets/fields';
import { IconButton } from '../widgets/Icon';
import type { Workspace } from '../workspace/workspace';

const SCALES: [number | Size, string][] = [
  [0.25, '¼×'],
  [0.5, '½×'],
  [1, '1×'],
  [2, '2×'],
];

/** The parts that change with every frame. */
function Clock({ workspace }: { workspace: Workspace }): JSX.Element {
  const { time, framesPerSecond, gpuMilliseconds, width, height, isPlaying } = workspace.status.value;
  // The slider's range grows with the time. It is held during a drag, so that it does not move under the
  // pointer.
  const heldEnd = useSignal<number | undefined>(undefined);
  const end = heldEnd.value ?? 30 * 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(1, time) / 30)));
  const hold = (to: number | undefined) => () => {
    heldEnd.value = to;
  };
  return (
    <>
      <span class="readout time">{time.toFixed(2)} s</span>
      <input
        type="range"
        aria-label="Time"
        min={0}
        max={end}
        step={0.01}
        value={time}
        onPointerDown={hold(end)}
        onPointerUp={hold(undefined)}
        onInput={({ currentTarget }) => workspace.player.seek(currentTarget.valueAsNumber)}
      />
      <span class="readout rate">{isPlaying ? `${Math.round(framesPerSecond)} fps` : 'paused'}</span>
      {gpuMilliseconds !== undefined && (
        <span class="readout cost" title="The GPU’s time for one frame">
          {gpuMilliseconds.toFixed(1)} ms
        </span>
      )}
      <span class="readout size">{`${width}×${height}`}</span>
    </>
  );
}

export function Transport({
  workspace,
  children,
}: {
  workspace: Workspace;
  children?: ComponentChildren;
}): JSX.Element {
  const { player, status, resolution } = workspace;
  const isPlaying = useComputed(() => status.value.isPlaying).value;
  const isAudible = useComputed(() => status.value.isAudible).value;
  const areDevicesAllowed = useComputed(() => status.value.areDevicesAllowed).value;
  const scene = workspace.running.value?.scene;
  const scales =
    typeof resolution.value === 'number' ? SCALES : [...SCALES, [resolution.value, 'Fixed'] as const];
  const rescale = (to: number | Size) => {
    resolution.value = to;
  };
  return (
    <div class="transport">
      <IconButton
        icon={isPlaying ? 'pause' : 'play'}
        label={isPlaying ? 'Pause' : 'Play'}
        onClick={() => (isPlaying ? player.pause() : workspace.play())}
      />
      <IconButton icon="restart" label="Restart" onClick={() => player.restart()} />
      <IconButton icon="step" label="Next frame" onClick={() => player.step()} />
      <Clock workspace={workspace} />
      {scene && hasSound(scene) && (
        <IconButton
          icon={isAudible ? 'sound' : 'silence'}
          label="Sound"
          pressed={isAudible}
          onClick={() => player.setAudible(!isAudible)}
        />
      )}
      {scene && usesDevices(scene) && (
        <IconButton
          icon="camera"
          label="Use the camera and microphone"
          pressed={areDevicesAllowed}
          onClick={() => player.allowDevices(!areDevicesAllowed)}
        />
      )}
      {children}
      <Select label="Resolution" options={scales} value={resolution.value} onChange={rescale} />
      {document.fullscreenEnabled && (
        <IconButton
          icon="expand"
          label="Full screen"
          onClick={() => player.canvas.parentElement?.requestFullscreen()}
        />
      )}
    </div>
  );
}
