// Choosing what a channel reads, and how.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { addPass, setChannel, setChannelMedia, setInput } from '../../project/edit';
import {
  type Channel,
  FILTERS,
  type Input,
  type Media,
  READABLE_PASS_NAMES,
  TEXTURE_NAMES,
  WRAPS,
} from '../../project/model';
import { mediaOn } from '../../project/removals';
import { TEMPLATES } from '../../project/templates';
import { Dialog } from '../widgets/Dialog';
import { Checkbox, Field, optionsOf, Select } from '../widgets/fields';
import { chooseFiles } from '../widgets/files';
import { Icon } from '../widgets/Icon';
import { putFileOnChannel, withUsualChannel } from '../workspace/media';
import type { Workspace } from '../workspace/workspace';
import { InputSwatch, inputLabel } from './InputTile';
import './choices.css';

const PASSES = READABLE_PASS_NAMES.map((pass): Input => ({ kind: 'pass', pass }));
const BUILT_IN = TEXTURE_NAMES.map((texture): Input => ({ kind: 'texture', texture }));
const LIVE = (['keyboard', 'beat', 'terminal', 'camera', 'microphone', 'none'] as const).map(
  (kind): Input => ({ kind }),
);

interface ChannelDialogProps {
  workspace: Workspace;
  index: number;
  name: string;
  channel: Channel;
  onClose(): void;
}

export function ChannelDialog({ workspace, index, name, channel, onClose }: ChannelDialogProps): JSX.Element {
  const project = workspace.project.value;
  const tab = workspace.tab.value;
  const ownFile = mediaOn(channel, project);
  // The notice that offers to undo is out of reach behind a dialog, so a replaced file stays on offer here.
  const [replaced, setReplaced] = useState<Media | undefined>(undefined);
  const [problem, setProblem] = useState('');
  const set = (to: Channel) => workspace.edit((old) => setChannel(old, tab, index, to));
  const noteChoice = () => {
    setProblem('');
    if (ownFile) setReplaced(ownFile);
  };
  const choose = (input: Input) => {
    noteChoice();
    if (input.kind === 'pass') {
      workspace.edit((old) => addPass(old, { name: input.pass, code: TEMPLATES[input.pass], channels: [] }));
    }
    workspace.edit((old) => setInput(withUsualChannel(workspace, old, tab, index), tab, index, input));
    if (input.kind === 'camera' || input.kind === 'microphone') workspace.player.allowDevices(true);
  };
  const chooseAgain = (media: Media) => {
    noteChoice();
    workspace.edit((old) => setChannelMedia(old, tab, index, media));
  };
  const chooseFile = async () => {
    const [file] = await chooseFiles({ accept: 'image/*,video/*,audio/*' });
    if (!file) return;
    await putFileOnChannel(workspace, tab, index, file).then(noteChoice, (error: Error) =>
      setProblem(error.message),
    );
  };
  const choices = (inputs: Input[]) =>
    inputs.map((input) => (
      <button
        key={inputLabel(input, project)}
        type="button"
        aria-pressed={JSON.stringify(input) === JSON.stringify(channel.input)}
        onClick={() => choose(input)}
      >
        <InputSwatch input={input} />
        {inputLabel(input, project)}
      </button>
    ));

  const files = [...new Set([replaced, ownFile])].filter((media) => media !== undefined);
  return (
    <Dialog title={`${name} of ${tab}`} wide onClose={onClose}>
      {channel.standInFor && (
        <p class="note">
          The author chose a {channel.standInFor} from Shadertoy, which is not ours to ship. This is the
          nearest stand-in; if you have the original, choose your own file.
        </p>
      )}
      <div class="row">
        <Field label="Filter">
          <Select
            label="Filter"
            options={optionsOf(FILTERS)}
            value={channel.filter}
            onChange={(filter) => set({ ...channel, filter })}
          />
        </Field>
        <Field label="Wrap">
          <Select
            label="Wrap"
            options={optionsOf(WRAPS)}
            value={channel.wrap}
            onChange={(wrap) => set({ ...channel, wrap })}
          />
        </Field>
        <Checkbox
          label="Flip upright"
          checked={channel.flip}
          onChange={(flip) => set({ ...channel, flip })}
        />
        <Checkbox
          label="sRGB"
          checked={channel.srgb ?? false}
          onChange={(srgb) => set({ ...channel, srgb })}
        />
      </div>
      <h3>Your files</h3>
      <div class="choices">
        <button type="button" onClick={chooseFile}>
          <span class="swatch">
            <Icon name="plus" />
          </span>
          Your file…
        </button>
        {files.map((media) => (
          <button
            key={media.id}
            type="button"
            aria-pressed={media === ownFile}
            onClick={() => chooseAgain(media)}
          >
            <InputSwatch input={{ kind: 'media', id: media.id }} />
            <span class="caption">
              {media.name}
              {media !== ownFile && <small>In the trash</small>}
            </span>
          </button>
        ))}
      </div>
      {problem && (
        <p class="error" role="alert">
          {problem}
        </p>
      )}
      <h3>Textures</h3>
      <div class="choices">{choices(BUILT_IN)}</div>
      <h3>Inputs</h3>
      <div class="choices">
        {workspace.language.value === 'shadertoy' && choices(PASSES)}
        {choices(LIVE)}
      </div>
    </Dialog>
  );
}
