// Choosing what a channel reads, and how.
import type { JSX } from 'preact';
import { addPass, channelOf, setChannel, setChannelMedia } from '../../project/edit';
import { mediaFrom } from '../../project/files';
import {
  type Channel,
  FILTERS,
  type Input,
  READABLE_PASS_NAMES,
  TEXTURE_NAMES,
  WRAPS,
} from '../../project/model';
import { TEMPLATES } from '../../project/templates';
import { Dialog } from '../widgets/Dialog';
import { Checkbox, Field, optionsOf, Select } from '../widgets/fields';
import { chooseFiles } from '../widgets/files';
import { reportFailure } from '../widgets/notices';
import type { Workspace } from '../workspace/workspace';
import { InputSwatch, inputLabel } from './InputTile';

const PASSES = READABLE_PASS_NAMES.map((pass): Input => ({ kind: 'pass', pass }));
const BUILT_IN = TEXTURE_NAMES.map((texture): Input => ({ kind: 'texture', texture }));
const LIVE = (['keyboard', 'beat', 'camera', 'microphone', 'none'] as const).map((kind): Input => ({ kind }));

export async function putFileOnChannel(workspace: Workspace, index: number, file: File): Promise<void> {
  const tab = workspace.tab.value;
  const media = await mediaFrom(file, workspace.project.value);
  workspace.edit((project) => setChannelMedia(project, tab, index, media));
}

interface ChannelDialogProps {
  workspace: Workspace;
  index: number;
  name?: string;
  channel: Channel;
  onClose(): void;
}

export function ChannelDialog({ workspace, index, name, channel, onClose }: ChannelDialogProps): JSX.Element {
  const [project, tab] = [workspace.project.value, workspace.tab.value];
  const set = (to: Channel) => workspace.edit((old) => setChannel(old, tab, index, to));
  const choose = (input: Input) => {
    if (input.kind === 'pass') {
      workspace.edit((old) => addPass(old, { name: input.pass, code: TEMPLATES[input.pass], channels: [] }));
    }
    set(channelOf(input));
    if (input.kind === 'camera' || input.kind === 'microphone') workspace.player.allowDevices(true);
  };
  const chooseFile = async () => {
    const [file] = await chooseFiles({ accept: 'image/*,video/*,audio/*' });
    if (file) await putFileOnChannel(workspace, index, file).catch(reportFailure);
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

  const isOwnFile = channel.input.kind === 'media';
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
      <h3>Textures</h3>
      <div class="choices">{choices(BUILT_IN)}</div>
      <h3>Inputs</h3>
      <div class="choices">
        {workspace.language.value === 'shadertoy' && choices(PASSES)}
        <button type="button" aria-pressed={isOwnFile} onClick={chooseFile}>
          <InputSwatch input={{ kind: 'media', id: '' }} />
          {isOwnFile ? inputLabel(channel.input, project) : 'Your file…'}
        </button>
        {choices(LIVE)}
      </div>
    </Dialog>
  );
}
