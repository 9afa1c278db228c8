// Exporting a video clip.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Clip } from '../export/clip';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { Field, NumberInput } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { reportFailure } from '../widgets/notices';

const FIELDS: [key: keyof Clip, label: string, min: number, max: number][] = [
  ['width', 'Width', 16, 4096],
  ['height', 'Height', 16, 4096],
  ['rate', 'Frames a second', 1, 120],
  ['start', 'Start (s)', 0, 86_400],
  ['seconds', 'Length (s)', 1, 600],
];

export function ClipDialog({ workspace, onClose }: DialogProps): JSX.Element {
  const [clip, setClip] = useState<Clip>({ width: 1280, height: 720, rate: 60, start: 0, seconds: 5 });
  const [progress, setProgress] = useState<number | undefined>(undefined);
  const [closing] = useState(() => new AbortController());
  useEffect(() => () => closing.abort(), [closing]);

  const start = async () => {
    setProgress(0);
    try {
      const { recordClip } = await import('../export/clip');
      saveFile(
        workspace.project.value.title,
        'webm',
        await recordClip(workspace, clip, setProgress, closing.signal),
      );
    } catch (error) {
      if (!closing.signal.aborted) reportFailure(error as Error);
    }
    if (!closing.signal.aborted) onClose();
  };
  return (
    <Dialog title="Export a video clip" onClose={onClose}>
      <p class="note">
        Each frame is drawn at a fixed time step, so the clip is smooth however slow the shader is. It has no
        sound.
      </p>
      <div class="row">
        {FIELDS.map(([key, label, min, max]) => (
          <Field key={key} label={label}>
            <NumberInput
              value={clip[key]}
              min={min}
              max={max}
              onChange={(value) => setClip({ ...clip, [key]: value })}
            />
          </Field>
        ))}
      </div>
      <div class="actions">
        {progress !== undefined && <progress aria-label="Recording" value={progress} />}
        <button type="button" class="primary" disabled={progress !== undefined} onClick={start}>
          Record
        </button>
      </div>
    </Dialog>
  );
}
