// A project's named files: opening, adding, renaming and removing them, and the prefixes that stand for addresses.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { removeFile } from '../../project/edit';
import { parsePrefixes } from '../../project/fetching';
import type { NamedFile } from '../../project/model';
import { freeName, putFiles, renameFile } from '../../project/named-files';
import { Dialog } from '../widgets/Dialog';
import { Field } from '../widgets/fields';
import { chooseFiles } from '../widgets/files';
import { IconButton } from '../widgets/Icon';
import { Styles } from '../widgets/Styles';
import { addFromDisk } from '../workspace/named-files';
import type { Workspace } from '../workspace/workspace';
import css from './files.css?inline';

function rename(workspace: Workspace, old: string, typed: string): void {
  if (typed.trim() === old) return;
  const name = freeName(workspace.project.value, typed);
  const { file, breakpoints } = workspace.view.value;
  workspace.edit((project) => renameFile(project, old, name));
  workspace.look({
    file: file === old ? name : file,
    breakpoints: breakpoints?.map((each) => (each.tab === old ? { ...each, tab: name } : each)),
  });
}

interface NameFormProps {
  label: string;
  action: string;
  first?: string;
  onSubmit(name: string): void;
}

function NameForm({ label, action, first, onSubmit }: NameFormProps): JSX.Element {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit((event.currentTarget as HTMLFormElement).querySelector('input')?.value ?? '');
  };
  return (
    <form onSubmit={submit}>
      <input
        aria-label={label}
        placeholder="lib/noise.glsl"
        defaultValue={first}
        spellcheck={false}
        autocapitalize="off"
        ref={focus}
      />
      <button type="submit" class="primary">
        {action}
      </button>
    </form>
  );
}

/** A dialog that has just opened takes the focus for itself, so this waits for that. */
function focus(input: HTMLInputElement | null): void {
  queueMicrotask(() => input?.focus());
}

interface FilesDialogProps {
  workspace: Workspace;
  onClose(): void;
}

export function FilesDialog({ workspace, onClose }: FilesDialogProps): JSX.Element {
  const { files = [], prefixes = {} } = workspace.project.value;
  const [renaming, setRenaming] = useState<string | undefined>(undefined);
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const [removed, setRemoved] = useState<string | undefined>(undefined);
  const [badLine, setBadLine] = useState<string | undefined>(undefined);
  const attempt = async (work: () => unknown) => {
    setProblem(undefined);
    try {
      await work();
    } catch (error) {
      setProblem((error as Error).message);
    }
  };
  const open = (name: string) => {
    onClose();
    workspace.showTab(name);
  };
  const create = (typed: string) => {
    const name = freeName(workspace.project.value, typed);
    workspace.edit((project) => putFiles(project, [{ name, code: '' }]));
    open(name);
  };
  const remove = (name: string) => {
    workspace.edit((project) => removeFile(project, name));
    setRemoved(name);
  };
  const setPrefixes = (text: string) => {
    const { prefixes, unread } = parsePrefixes(text);
    setBadLine(unread[0]);
    workspace.edit((project) => ({ ...project, prefixes }));
  };
  const row = ({ name, address }: NamedFile): JSX.Element => {
    if (name === renaming) {
      const finish = (typed: string) => {
        rename(workspace, name, typed);
        setRenaming(undefined);
      };
      return (
        <NameForm
          label={`New name of ${name}`}
          action="Rename"
          first={name}
          onSubmit={(typed) => attempt(() => finish(typed))}
        />
      );
    }
    return (
      <>
        <button type="button" class="quiet name" onClick={() => open(name)}>
          {name}
        </button>
        {address && <small title={address}>fetched</small>}
        <IconButton icon="pencil" label={`Rename ${name}`} onClick={() => setRenaming(name)} />
        <IconButton icon="trash" label={`Remove ${name}`} onClick={() => remove(name)} />
      </>
    );
  };
  return (
    <Dialog title="Files" onClose={onClose}>
      <Styles css={css} />
      <div class="named-files">
        <p class="note">
          A tab brings in a file with <code>#include "NAME"</code>.
        </p>
        <NameForm
          label="Name of a new file"
          action="Add"
          onSubmit={(typed) => attempt(() => create(typed))}
        />
        {problem && (
          <p class="note warning" role="alert">
            {problem}
          </p>
        )}
        {files.length > 0 && (
          <ul aria-label="Files of the project">
            {files.map((file) => (
              <li key={file.name}>{row(file)}</li>
            ))}
          </ul>
        )}
        <p>
          <button
            type="button"
            class="quiet"
            onClick={() => attempt(async () => addFromDisk(workspace, await chooseFiles({ multiple: true })))}
          >
            Add from disk…
          </button>
          <span class="note" role="status">
            {removed && `${removed} is in the library’s trash.`}
          </span>
        </p>
        <Field label="Paths that stand for an address, one on each line">
          <textarea
            rows={2}
            placeholder="kit/ https://example.org/kit/"
            spellcheck={false}
            defaultValue={Object.entries(prefixes)
              .map((entry) => entry.join(' '))
              .join('\n')}
            onInput={({ currentTarget }) => setPrefixes(currentTarget.value)}
          />
        </Field>
        {badLine !== undefined && (
          <p class="note warning" role="alert">
            “{badLine}” is left out. Write a prefix, a space and its address.
          </p>
        )}
      </div>
    </Dialog>
  );
}
