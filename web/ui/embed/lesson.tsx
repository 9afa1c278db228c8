// A `<shader-scope>` whose `src` is a course, a lesson or the link to a step.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { decodeStepLink, type StepLink } from '../../lessons/link';
import { STEP_LINK } from '../../project/link';
import { LessonPanel } from '../lessons/LessonPanel';
import { type Position, positionOf, Reader } from '../lessons/reader';
import { OutputPane } from '../outputs/OutputPane';
import { PreviewPane } from '../preview/PreviewPane';
import { SourcePane } from '../source/SourcePane';
import type { Workspace } from '../workspace/workspace';
import type { Source } from './files';

/** A step about the picture alone has no output. */
function Lesson({ reader }: { reader: Reader }): JSX.Element {
  const { workspace, position } = reader;
  return (
    <div class="embed with-code">
      <LessonPanel reader={reader} />
      {position.step.isPictorial ? (
        <div class="results">
          <PreviewPane workspace={workspace} />
          <SourcePane workspace={workspace} />
        </div>
      ) : (
        <>
          <div class="results">
            <SourcePane workspace={workspace} />
            <PreviewPane workspace={workspace} />
          </div>
          <OutputPane workspace={workspace} />
        </>
      )}
    </div>
  );
}

/** In the link to a step, a relative address of the course starts at the link's own. */
function linkOf(url: URL): StepLink {
  if (url.hash.startsWith(STEP_LINK)) {
    const link = decodeStepLink(url.hash);
    return /\.md$/.test(link.course) ? { ...link, course: new URL(link.course, url).href } : link;
  }
  return { ...decodeStepLink(url.hash), course: url.href.replace(/#.*/, '') };
}

export async function lessonSource(url: URL, workspace: Workspace): Promise<Source> {
  const first = await positionOf(linkOf(url));
  const current = signal<Reader | undefined>(undefined);
  const stop = () => current.peek()?.stop();
  const show = (position: Position) => {
    stop();
    const reader = new Reader(workspace, position, {
      show: (document) => workspace.open(document),
      go: async (link) => show(await positionOf(link)),
    });
    reader.start();
    current.value = reader;
  };
  const View = () => (current.value ? <Lesson reader={current.value} /> : null);
  return { document: first.step.document, lesson: { start: () => show(first), stop, View } };
}
