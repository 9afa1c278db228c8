// The dialog of the lessons. It loads with the other dialogs, and its contents only when it opens.
import type { JSX } from 'preact';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { useLoaded } from '../widgets/hooks';

export function LessonsDialog(props: DialogProps): JSX.Element {
  const { value: contents, error } = useLoaded(() => import('./Courses'), []);
  return (
    <Dialog title="Lessons" wide onClose={props.onClose}>
      {contents ? <contents.Courses {...props} /> : <p class="empty">{error?.message ?? 'Loading…'}</p>}
    </Dialog>
  );
}
