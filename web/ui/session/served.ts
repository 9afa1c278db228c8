// Follows the file that `shaderscope-playground FILE` serves. The server sends it, with its includes, after each save.
import type { Reading, Served } from '../../compiler/disk';
import { baseName } from '../../compiler/includes';
import { ask } from '../../compiler/shared';
import { fromBase64 } from '../../project/base64';
import { readFile } from '../../project/files';
import { type Document, InputError } from '../../project/model';
import { isPassName, putFiles } from '../../project/named-files';
import { dismiss, type Notice, notify, reportFailure } from '../widgets/notices';
import { type DiskTexts, takeChanges, textsOf } from './following';
import { forget, recall, remember } from './memory';
import type { Session } from './session';

/** What a reload needs in order to go on following. */
interface Followed {
  id: string;
  path: string;
  known: [string, string][];
}

async function documentOf({ path, base64, includes }: Served): Promise<Document> {
  const name = baseName(path);
  const [document] = await readFile(ask, new File([fromBase64(base64)], name));
  if (!document) throw new InputError(`There is no shader in ${name}.`);
  const files = includes.map(({ name, text }) => ({ name, code: text }));
  return {
    ...document,
    project: putFiles(
      document.project,
      files.filter(({ name }) => !isPassName(name)),
    ),
  };
}

/** `key` is where sessionStorage has what was followed before a reload. With `isAsked`, the file is opened anew. */
export function followServed(session: Session, key: string, isAsked: boolean): void {
  const before = isAsked ? null : (recall('sessionStorage', key) as Followed | null);
  if (before && before.id !== session.entryId) {
    forget('sessionStorage', key);
    return;
  }
  let followed: { id: string; path: string; known: DiskTexts } | undefined;
  if (before) followed = { ...before, known: new Map(before.known) };
  let latest: Served | undefined;
  let warning: Notice | undefined;

  const take = async (): Promise<void> => {
    if (!latest) return;
    const { path } = latest;
    const document = await documentOf(latest);
    if (!followed) {
      if (!(await session.openAndKeep(document, 'file'))) return;
      followed = { id: session.entryId, path, known: textsOf(document.project) };
      notify(`The page redraws when you save ${document.project.title}, or a file that it includes.`);
    } else if (followed.path !== path) {
      // The server was started again, with another file.
      followed = undefined;
      return take();
    } else if (followed.id === session.entryId) {
      await takeChanges(session, followed.known, document.project);
    }
    remember('sessionStorage', key, { ...followed, known: [...followed.known] });
  };
  let queue = Promise.resolve();
  const refresh = () => {
    queue = queue.then(take).catch(reportFailure);
  };

  const events = new EventSource('./followed');
  events.onmessage = ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as Reading;
    if (warning) dismiss(warning);
    warning = undefined;
    if ('problem' in message) {
      warning = notify(message.problem, { kind: 'error' });
      return;
    }
    latest = message;
    refresh();
  };
  events.onerror = () => {
    // The browser keeps trying, and the next message takes this away again.
    if (warning) return;
    warning = notify(
      'The page no longer follows your file, because shaderscope-playground does not serve it.',
      { kind: 'error' },
    );
  };
  session.workspace.opened.subscribe(refresh);
}
