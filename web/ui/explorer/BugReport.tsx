// All that someone else needs in order to see what the user sees.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { version } from '../../../package.json';
import { FORMAT_VERSION } from '../../project/format';
import { encodeLink } from '../../project/sharing';
import { CopyField, copyText } from '../widgets/fields';
import { useLoaded } from '../widgets/hooks';
import type { PaneProps } from '../workspace/pane';
import { commandLine } from '../workspace/pipeline';

async function adapterName(): Promise<string> {
  const info = (await navigator.gpu?.requestAdapter())?.info;
  if (info) return [info.vendor, info.architecture, info.device, info.description].filter(Boolean).join(' ');
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  return (
    gl?.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) ??
    'none'
  );
}

async function reportOf({ workspace, compiled }: PaneProps): Promise<string> {
  const { fragment } = await encodeLink(workspace.document);
  return [
    `Shaderscope: ${version} (link format ${FORMAT_VERSION})`,
    `Browser: ${navigator.userAgent}`,
    `GPU: ${await adapterName()} (${workspace.player.status.api ?? 'no preview'})`,
    `Command: ${commandLine(compiled)}`,
    `Link: ${new URL(`#${fragment}`, location.href)}`,
  ].join('\n');
}

export function BugReport(props: PaneProps): JSX.Element {
  const { value: report, error } = useLoaded(() => reportOf(props), [props.compiled]);
  const [outcome, setOutcome] = useState('');
  const copy = async () =>
    setOutcome((await copyText(report ?? '')) ? 'Copied.' : 'Could not copy. Select the text instead.');
  return (
    <>
      <p class="note">
        With each tab and file saved under its name, this runs the same passes outside the browser.
      </p>
      <CopyField label="Command line" text={commandLine(props.compiled)} />
      <textarea readOnly rows={9} aria-label="Bug report" value={report ?? error?.message} />
      <p>
        <button type="button" class="primary" disabled={!report} onClick={copy}>
          Copy bug report
        </button>{' '}
        <span role="status">{outcome}</span>
      </p>
    </>
  );
}
