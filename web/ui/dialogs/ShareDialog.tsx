// A link to the project as it stands, and ways to put it in another page.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CHAT_LINK_LENGTH, encodeLink, fileLink } from '../../project/link';
import { exportProject } from '../export/commands';
import { escapeHtml } from '../export/markup';
import type { DialogProps } from '../session/props';
import { Dialog } from '../widgets/Dialog';
import { CopyField, copyText, Field } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import { counted } from '../widgets/labels';
import type { Workspace } from '../workspace/workspace';

const address = (path: string, fragment = '') =>
  new URL(fragment ? `${path}#${fragment}` : path, location.href).href;

async function share(workspace: Workspace) {
  const encoded = await encodeLink(workspace.document);
  history.replaceState(null, '', `#${encoded.fragment}`);
  return { ...encoded, link: location.href, isCopied: await copyText(location.href) };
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
      {hosted && <CopyField label="Short link" text={address('.', fileLink(hosted))} />}
    </>
  );
}

function Snippets({ fragment, title }: { fragment: string; title: string }): JSX.Element {
  const element = `<script type="module" src="${escapeHtml(address('embed.js'))}"></script><shader-scope src="#${fragment}"></shader-scope>`;
  const frame = `<iframe src="${escapeHtml(address('frame.html', fragment))}" title="${escapeHtml(title)}" width="640" height="360" allowfullscreen></iframe>`;
  return (
    <>
      <h3>In another page</h3>
      <CopyField label="Element" text={element} />
      <CopyField label="Iframe" text={frame} />
    </>
  );
}

export function ShareDialog({ workspace, onClose }: DialogProps): JSX.Element | null {
  const shared = useLoaded(() => share(workspace), []).value;
  if (!shared) return null;
  const { link, fragment, leftOut, isCopied } = shared;
  const isLong = link.length > CHAT_LINK_LENGTH;
  return (
    <Dialog title="Share this shader" onClose={onClose}>
      <p class="note">
        {isCopied ? 'The link is copied, and is in the address bar.' : 'The link is in the address bar.'} It
        holds the whole project, and nothing is sent to a server.
      </p>
      <CopyField label="Link" text={link} />
      {isLong && (
        <p class="note warning">It has {counted(link.length, 'character')}, and chat tools may cut it.</p>
      )}
      {leftOut.length > 0 && (
        <p class="note warning">
          Too large for a link, and so left out: {leftOut.map(({ name }) => name).join(', ')}.
        </p>
      )}
      {(isLong || leftOut.length > 0) && <ShortLink workspace={workspace} />}
      <Snippets fragment={fragment} title={workspace.project.value.title} />
    </Dialog>
  );
}
