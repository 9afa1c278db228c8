// A link to the project as it stands, and ways to put it in another page.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CHAT_LINK_LENGTH, encodeLink, fileLink } from '../../project/sharing';
import { hasMemory, MOST_REPLAYED_FRAMES } from '../../render/memory';
import { exportProject } from '../export/commands';
import { siteAddress } from '../export/snippets';
import type { DialogProps, PageProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { CopyField, copyText, Field } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import type { Workspace } from '../workspace/workspace';
import { Snippets } from './Snippets';

const TITLE = 'Share this shader';

async function share({ workspace, session }: PageProps) {
  const encoded = await encodeLink(workspace.document);
  session.showLink(encoded.fragment, encoded.leftOut.length === 0);
  const link = location.href;
  return { ...encoded, link, isCopied: await copyText(link) };
}

function ShortLink({ workspace }: { workspace: Workspace }): JSX.Element {
  const [hosted, setHosted] = useState('');
  return (
    <>
      <h3>A short link</h3>
      <p class="note">
        The{' '}
        <button type="button" class="link" onClick={() => exportProject(workspace)}>
          project file
        </button>{' '}
        holds everything. Send it, or put it where other sites may read it and give its address here.
      </p>
      <Field label="Address of the file">
        <input
          type="url"
          placeholder="https://example.org/shader.json"
          onInput={(e) => setHosted(e.currentTarget.value.trim())}
        />
      </Field>
      {hosted && <CopyField label="Short link" text={siteAddress(`.#${fileLink(hosted)}`)} />}
    </>
  );
}

/** A link holds no buffer's contents, so a paused picture that depends on them has to be drawn again. */
function ReplayNote({ workspace }: { workspace: Workspace }): JSX.Element | null {
  const { isPlaying, frame, shown } = workspace.player.status;
  if (isPlaying || frame === 0 || !shown || !hasMemory(shown)) return null;
  return (
    <p class="note warning">
      {frame > MOST_REPLAYED_FRAMES
        ? `The link cannot hold buffers, and ${counted(frame, 'frame')} are too many to replay, so it starts again from frame 0.`
        : `The link cannot hold buffers, so it replays ${counted(frame, 'frame')} without your drags and keys. Where that takes more than a few seconds, it starts again from frame 0.`}
    </p>
  );
}

export function ShareDialog({ workspace, session, onClose }: DialogProps): JSX.Element | null {
  const { value: shared, error } = useLoaded(() => share({ workspace, session }), []);
  if (error) {
    return (
      <Dialog title={TITLE} onClose={onClose}>
        <p class="error" role="alert">
          The link could not be made: {error.message}
        </p>
      </Dialog>
    );
  }
  if (!shared) return null;
  const { link, fragment, leftOut, isCopied } = shared;
  const isLong = link.length > CHAT_LINK_LENGTH;
  return (
    <Dialog title={TITLE} onClose={onClose}>
      <p class="note">
        {isCopied ? 'The link is copied, and is in the address bar.' : 'The link is in the address bar.'} It
        holds {leftOut.length > 0 ? 'the code and its settings' : 'the whole project'}, and nothing is sent to
        a server.
      </p>
      <CopyField label="Link" text={link} />
      <ReplayNote workspace={workspace} />
      {isLong && (
        <p class="note warning">It has {counted(link.length, 'character')}, and chat tools may cut it.</p>
      )}
      {leftOut.length > 0 && (
        <p class="note warning">
          Too large for a link, and so left out: {leftOut.map(({ name }) => name).join(', ')}.
        </p>
      )}
      {(isLong || leftOut.length > 0) && <ShortLink workspace={workspace} />}
      <Snippets workspace={workspace} fragment={fragment} />
    </Dialog>
  );
}
