// The Port pane: the port of the open tab, linked to its source, with ways to check it and to take it away.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Diagnostic } from '../../compiler/types';
import { DESTINATIONS, destinationNamed, isPreset } from '../../port/destinations';
import type { ReadableLanguage } from '../../port/project';
import { CodeView, type Shown } from '../code/CodeView';
import { Toolbar } from '../code/Toolbar';
import { Dialog } from '../widgets/Dialog';
import { Explanation } from '../widgets/Explanation';
import { Select } from '../widgets/fields';
import { saveFile } from '../widgets/files';
import { useLoaded } from '../widgets/hooks';
import { Icon } from '../widgets/Icon';
import { reportFailure } from '../widgets/notices';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import type { PaneProps } from '../workspace/pane';
import { sourcesOf, visit } from '../workspace/places';
import type { Workspace } from '../workspace/workspace';
import { Pictures } from './Pictures';
import portCss from './port.css?inline';
import { drawBoth, openPort, portOf, savePasses } from './porting';
import css from './tools.css?inline';

const CHOICES = [...DESTINATIONS].map(([name, { label }]) => [name, label] as const);

function Remarks({
  workspace,
  diagnostics,
}: {
  workspace: Workspace;
  diagnostics: Diagnostic[];
}): JSX.Element {
  const goTo = ({ location }: Diagnostic) =>
    location && visit(workspace, { tab: location.file, ...location.start });
  return (
    <ul class="port-remarks" aria-label="Problems of the port">
      {diagnostics.map((diagnostic, index) => (
        <li key={index}>
          <button type="button" onClick={() => goTo(diagnostic)}>
            <Icon name={diagnostic.severity} />
            <Explanation diagnostic={diagnostic} />
            {diagnostic.location && <small>line {diagnostic.location.start.line}</small>}
          </button>
        </li>
      ))}
    </ul>
  );
}

interface BothPicturesProps {
  workspace: Workspace;
  to: ReadableLanguage;
  label: string;
  onClose(): void;
}

function BothPictures({ workspace, to, label, onClose }: BothPicturesProps): JSX.Element {
  const { value: pictures, error } = useLoaded(() => drawBoth(workspace, to), [to]);
  return (
    <Dialog title="The source beside its port" wide onClose={onClose}>
      <Styles css={css} />
      {pictures ? (
        <Pictures pictures={pictures} captions={['The source', `The port to ${label}`]} isOnScreen />
      ) : (
        <p class={error ? 'error' : 'note'} role="status">
          <Prose text={error?.message ?? 'Drawing both…'} />
        </p>
      )}
    </Dialog>
  );
}

export function PortOutput({ workspace, compiled }: PaneProps): JSX.Element {
  const [isComparing, setComparing] = useState(false);
  const name = workspace.view.value.port ?? (compiled.summary.lang === 'wgsl' ? 'hlsl' : 'wgsl');
  const wanted = destinationNamed(name);
  const { title } = workspace.project.value;
  // A preset holds the title and the values of the controls.
  const inputs = isPreset(wanted) ? [title, workspace.project.value.uniforms] : ['', undefined];
  const { value, error } = useLoaded(
    async () => ({
      ...(await portOf(workspace, compiled, wanted)),
      destination: wanted,
      request: compiled.request,
    }),
    [compiled, wanted, ...inputs],
  );
  const destination = value?.destination ?? wanted;
  const { to, label, extension } = destination;
  const shown = useMemo((): Shown | undefined => {
    const syntax = to === 'msl' ? 'glsl' : to;
    return (
      value?.listing && { ...value.listing, language: 'port', syntax, sources: sourcesOf(value.request) }
    );
  }, [value]);
  const readable = shown && !isPreset(destination) && to !== 'msl' ? to : undefined;
  const hasPasses = (workspace.build.value?.passes.size ?? 1) > 1;
  const download = () => {
    if (hasPasses) savePasses(workspace, destination).catch(reportFailure);
    else saveFile(title, extension, shown?.text ?? '');
  };
  return (
    <div class="listing">
      <Styles css={portCss} />
      <Toolbar text={shown?.text} onDownload={download}>
        <Select
          label="Port to"
          options={CHOICES}
          value={name}
          onChange={(port) => workspace.look({ port })}
        />
        {readable && (
          <>
            <button type="button" class="port-action" onClick={() => setComparing(true)}>
              Compare
            </button>
            <button
              type="button"
              class="port-action"
              onClick={() => openPort(workspace, readable, label).catch(reportFailure)}
            >
              Open as a project
            </button>
          </>
        )}
        <span class="caption">
          {shown && hasPasses && 'Download gives every pass, and how to wire them.'}
        </span>
      </Toolbar>
      {value && value.diagnostics.length > 0 && (
        <Remarks workspace={workspace} diagnostics={value.diagnostics} />
      )}
      {shown && <CodeView key={to} workspace={workspace} shown={shown} />}
      {!value && (
        <p class="empty">
          <Prose text={error?.message ?? ''} />
        </p>
      )}
      {isComparing && readable && (
        <BothPictures workspace={workspace} to={readable} label={label} onClose={() => setComparing(false)} />
      )}
    </div>
  );
}
