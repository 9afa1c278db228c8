// The part of Share that writes HTML for another page.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { OUTPUT_NAMES, OUTPUTS } from '../../project/outputs';
import { elementSnippet, iframeSnippet } from '../export/snippets';
import { Checkbox, CopyField } from '../widgets/fields';
import type { Workspace } from '../workspace/workspace';

/** The main outputs are on offer, and also the one that is open. */
function paneChoices({ view }: Workspace): [name: string, label: string][] {
  const outputs = OUTPUT_NAMES.filter((name) => OUTPUTS[name].isMain || name === view.value.output);
  return [
    ['preview', 'Picture'],
    ['source', 'Code'],
    ...outputs.map((name): [string, string] => [name, OUTPUTS[name].label]),
  ];
}

export function Snippets({ workspace, fragment }: { workspace: Workspace; fragment: string }): JSX.Element {
  const [panes, setPanes] = useState(['preview']);
  const [isPaused, setIsPaused] = useState(false);
  const toggle = (name: string, isShown: boolean) => {
    const chosen = isShown ? [...panes, name] : panes.filter((other) => other !== name);
    // An embed with no panes shows the picture.
    setPanes(chosen.length > 0 ? chosen : ['preview']);
  };
  const embedding = { title: workspace.project.value.title, fragment, panes, isPaused };
  return (
    <div class="snippets">
      <h3>In another page</h3>
      <fieldset class="row">
        <legend>Panes to show</legend>
        {paneChoices(workspace).map(([name, label]) => (
          <Checkbox
            key={name}
            label={label}
            checked={panes.includes(name)}
            onChange={(is) => toggle(name, is)}
          />
        ))}
      </fieldset>
      {workspace.player.status.isPlaying ? (
        <Checkbox label="Start paused, with a play button" checked={isPaused} onChange={setIsPaused} />
      ) : (
        <p class="note">It starts paused, as it is now, with a play button.</p>
      )}
      <div class="field">
        <span>Element: for a page that can load a script</span>
        <CopyField label="Element" text={elementSnippet(embedding)} />
      </div>
      <div class="field">
        <span>Iframe: for any other page</span>
        <CopyField label="Iframe" text={iframeSnippet(embedding)} />
      </div>
    </div>
  );
}
