// The examples.
import type { JSX } from 'preact';
import { EXAMPLES } from '../../examples/catalog';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { LANGUAGE_LABELS } from '../widgets/labels';

const THUMBNAILS = import.meta.glob<string>('../../examples/thumbnails/*.webp', {
  eager: true,
  query: '?no-inline',
  import: 'default',
});

export function Gallery({ session, onClose }: DialogProps): JSX.Element {
  return (
    <Dialog title="Examples" wide onClose={onClose}>
      <div class="gallery">
        {EXAMPLES.map(({ id, language, about, project }) => (
          <button
            key={id}
            type="button"
            onClick={() => {
              session.openProject(project, 'example');
              onClose();
            }}
          >
            <img src={THUMBNAILS[`../../examples/thumbnails/${id}.webp`]} alt="" width={320} height={180} />
            <strong>
              {project.title} <span class="tag">{LANGUAGE_LABELS[language]}</span>
            </strong>
            <small>{about}</small>
          </button>
        ))}
      </div>
    </Dialog>
  );
}
