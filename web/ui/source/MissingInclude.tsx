// The ways to supply a file that an `#include` did not find.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { joined } from '../../compiler/includes';
import type { IncludeUse } from '../../compiler/types';
import { codeIn } from '../../project/edit';
import { fetchFrom, prefixEntry, type Remote, remoteFor } from '../../project/fetching';
import { freeName, putFiles } from '../../project/named-files';
import { EnteredInput } from '../widgets/fields';
import { chooseFiles } from '../widgets/files';
import { addFromDisk } from '../workspace/named-files';
import type { Workspace } from '../workspace/workspace';

async function fetchMissing(workspace: Workspace, { name, url }: Remote): Promise<void> {
  const opened = workspace.opened.value;
  const { files, failures } = await fetchFrom(url.origin, workspace.project.value);
  if (opened !== workspace.opened.value) return;
  // A file that the user has made meanwhile stays.
  const lacking = files.filter((file) => codeIn(workspace.project.value, file.name) === undefined);
  workspace.edit((project) => putFiles(project, lacking));
  const failure = failures.get(name);
  if (failure) throw new Error(failure);
}

export function MissingInclude({ workspace, use }: { workspace: Workspace; use: IncludeUse }): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const attempt = (work: () => unknown) => async () => {
    setBusy(true);
    setProblem(undefined);
    try {
      await work();
    } catch (error) {
      setProblem((error as Error).message);
    }
    setBusy(false);
  };
  const { path, from } = use;
  const remote = remoteFor(workspace.project.value, path, from);
  const [prefix] = /^(\.\.\/)*(?!\.\.\/)[^/:]+\//.exec(joined('', path)) ?? [];
  const choose = async () => addFromDisk(workspace, await chooseFiles({ multiple: true }));
  const create = () => {
    const name = freeName(workspace.project.value, joined(from, path));
    workspace.edit((project) => putFiles(project, [{ name, code: '' }]));
    workspace.goTo({ tab: name, line: 1, column: 1 });
  };
  const setAddress = (address: string) => {
    const entry = prefixEntry(prefix ?? '', address);
    setProblem(entry ? undefined : 'Give an address that starts with https://.');
    if (entry) workspace.edit((old) => ({ ...old, prefixes: { ...old.prefixes, [entry[0]]: entry[1] } }));
  };
  return (
    <fieldset class="supply" aria-label={`Supply ${path}`} disabled={isBusy}>
      {remote && (
        <button
          type="button"
          class="primary"
          title={remote.url.href}
          onClick={attempt(() => fetchMissing(workspace, remote))}
        >
          {isBusy ? 'Fetching' : 'Fetch'} from {remote.url.host}
        </button>
      )}
      <button type="button" class="quiet" onClick={attempt(choose)}>
        Choose the file…
      </button>
      {!remote && (
        <button type="button" class="quiet" onClick={attempt(create)}>
          Create it
        </button>
      )}
      {prefix && (!remote || problem) && (
        <EnteredInput
          value=""
          attributes={{
            type: 'url',
            'aria-label': `Address of ${prefix}`,
            placeholder: `Or the address of ${prefix}`,
          }}
          onEnter={({ value }) => setAddress(value)}
        />
      )}
      {problem && <p role="alert">{problem}</p>}
    </fieldset>
  );
}
