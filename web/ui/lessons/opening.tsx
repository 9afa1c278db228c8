// Opens a step on the page. Each step is an entry of the browser's history, and its link is in the address bar.
import { decodeStepLink, encodeStepLink, type StepLink } from '../../lessons/link';
import type { Session } from '../session/session';
import { notify, reportFailure } from '../widgets/notices';
import { LessonPanel } from './LessonPanel';
import { addressOf, knownCourses } from './notebook';
import { type Position, positionOf, Reader } from './reader';
import { lessonNeedsCode, lessonPanel } from './state';

let current: Reader | undefined;

function leave(): void {
  current?.stop();
  current = undefined;
  lessonPanel.value = undefined;
  lessonNeedsCode.value = false;
}

function show(session: Session, position: Position): void {
  const { workspace } = session;
  current?.stop();
  current = new Reader(workspace, position, {
    show: (document) => session.showStep(document, encodeStepLink(position.link), leave),
    go: (link) => openStep(session, link),
    // What is on the screen stays, and from now on an edit puts it in the library.
    close: () => workspace.openAnother(workspace.document),
  });
  const { checks, question, document } = position.step;
  // The debugger's layout has the code too.
  lessonNeedsCode.value = (checks.length > 0 || question !== undefined) && document.view.output !== 'debug';
  current.start();
  lessonPanel.value = <LessonPanel reader={current} />;
}

export async function openStep(session: Session, link: StepLink): Promise<void> {
  const position = await positionOf(link);
  if (!(await session.mayLeave())) return;
  history.pushState(null, '', encodeStepLink(position.link));
  show(session, position);
}

/** Gives whether the step opened. A course on another site is fetched only after a click. */
export async function followStepLink(session: Session, fragment: string): Promise<boolean> {
  const link = decodeStepLink(fragment);
  const follow = async () => {
    const position = await positionOf(link);
    // The user may have moved on meanwhile.
    if (location.hash !== fragment || !(await session.mayLeave())) return false;
    show(session, position);
    return true;
  };
  const url = addressOf(link.course);
  if (!url || url.origin === location.origin || knownCourses().some(({ id }) => id === url.href))
    return follow();
  const action = { label: 'Load it', run: () => openStep(session, link).catch(reportFailure) };
  notify(`This link names a course on another site: ${url}`, { kind: 'question', action });
  return false;
}
