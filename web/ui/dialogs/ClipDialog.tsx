// Exporting a video clip.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Clip } from '../export/clip';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { Field } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { Prose } from '../widgets/Prose';

interface Limits {
  defaultValue: string;
  min: number;
  max: number;
  step?: 'any';
}

const FIELDS: Record<keyof Clip, [label: string, limits: Limits]> = {
  width: ['Width', { defaultValue: '1280', min: 16, max: 4096 }],
  height: ['Height', { defaultValue: '720', min: 16, max: 4096 }],
  rate: ['Frames a second', { defaultValue: '60', min: 1, max: 120, step: 'any' }],
  start: ['Start (s)', { defaultValue: '0', min: 0, max: 86_400, step: 'any' }],
  seconds: ['Length (s)', { defaultValue: '5', min: 0.01, max: 600, step: 'any' }],
};

function clipIn(form: HTMLFormElement): Clip {
  const data = new FormData(form);
  const read = (name: keyof Clip) => Number(data.get(name));
  return {
    width: read('width'),
    height: read('height'),
    rate: read('rate'),
    start: read('start'),
    seconds: read('seconds'),
  };
}

export function ClipDialog({ workspace, onClose }: DialogProps): JSX.Element {
  const [progress, setProgress] = useState<number | undefined>(undefined);
  const [problem, setProblem] = useState('');
  const [closing] = useState(() => new AbortController());
  useEffect(() => () => closing.abort(), [closing]);

  // The browser submits a form only when every field is valid, so the clip is always the one that is shown.
  const record = async (event: SubmitEvent) => {
    event.preventDefault();
    const clip = clipIn(event.currentTarget as HTMLFormElement);
    setProblem('');
    setProgress(0);
    try {
      const { recordClip } = await import('../export/clip');
      const video = await recordClip(workspace, clip, setProgress, closing.signal);
      saveFile(workspace.project.value.title, 'webm', video);
      if (!closing.signal.aborted) onClose();
    } catch (error) {
      setProblem((error as Error).message);
      setProgress(undefined);
    }
  };
  const hasAlpha = workspace.running.value?.scene.alpha === 'premultiplied';
  return (
    <Dialog title="Export a video clip" onClose={onClose}>
      <p class="note">
        Each frame is drawn at a fixed time step, so the clip is smooth however slow the shader is. It has no
        sound.{hasAlpha && ' It keeps the picture’s transparency, which some players ignore.'}
      </p>
      <form onSubmit={record}>
        <div class="row">
          {Object.entries(FIELDS).map(([name, [label, limits]]) => (
            <Field key={name} label={label}>
              <input {...limits} type="number" name={name} required readOnly={progress !== undefined} />
            </Field>
          ))}
        </div>
        {problem && (
          <p class="error" role="alert">
            <Prose text={problem} />
          </p>
        )}
        <div class="actions">
          {progress !== undefined && <progress aria-label="Recording" value={progress} />}
          <button type="submit" class="primary" disabled={progress !== undefined}>
            Record
          </button>
        </div>
      </form>
    </Dialog>
  );
}
