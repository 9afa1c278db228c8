// The open project's settings, and the user's own.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { parseDefines } from '../../project/defines';
import { type Project, STAGES } from '../../project/model';
import type { DialogProps } from '../session/props';
import { changeSettings, settings, THEMES } from '../session/settings';
import { Dialog } from '../widgets/Dialog';
import { Checkbox, Field, optionsOf, Select } from '../widgets/fields';

export function SettingsDialog({ workspace, onClose }: DialogProps): JSX.Element {
  const {
    title,
    stage,
    fastMath = false,
    hlslVersion,
    native16bit = false,
    defines = {},
    author = '',
    licence = '',
  } = workspace.project.value;
  const { theme, vim, compileAsYouType } = settings.value;
  const set = (change: Partial<Project>) => workspace.edit((project) => ({ ...project, ...change }));
  const [badLine, setBadLine] = useState<string | undefined>(undefined);
  const setDefines = (text: string) => {
    const { defines, unread } = parseDefines(text);
    setBadLine(unread[0]);
    set({ defines });
  };
  return (
    <Dialog title="Settings" onClose={onClose}>
      <h3>This project</h3>
      <Field label="Name">
        <input value={title} onInput={({ currentTarget }) => set({ title: currentTarget.value })} />
      </Field>
      <div class="row">
        <Field label="Author">
          <input value={author} onInput={({ currentTarget }) => set({ author: currentTarget.value })} />
        </Field>
        <Field label="Licence">
          <input value={licence} onInput={({ currentTarget }) => set({ licence: currentTarget.value })} />
        </Field>
        <Field label="Stage">
          <Select
            label="Stage"
            options={[[undefined, 'auto'], ...optionsOf(STAGES)]}
            value={stage}
            onChange={(stage) => set({ stage })}
          />
        </Field>
      </div>
      <Field label="Macros and SkSL capabilities, one on each line">
        <textarea
          rows={3}
          placeholder={'QUALITY=2\nsk_Caps.integerSupport=false'}
          defaultValue={Object.entries(defines)
            .map((entry) => entry.join('='))
            .join('\n')}
          onInput={({ currentTarget }) => setDefines(currentTarget.value)}
        />
      </Field>
      {badLine !== undefined && (
        <p class="note warning" role="alert">
          “{badLine}” is left out. Write a name and its value, such as QUALITY=2.
        </p>
      )}
      <Checkbox
        label="Fast math: allow rewrites that change rounding"
        checked={fastMath}
        onChange={(fastMath) => set({ fastMath })}
      />
      {workspace.language.value === 'hlsl' && (
        <>
          <Checkbox
            label="HLSL 2018: &&, || and ?: take vectors"
            checked={hlslVersion === 2018}
            onChange={(isOld) => set({ hlslVersion: isOld ? 2018 : undefined })}
          />
          <Checkbox
            label="Native 16-bit types: half has 16 bits"
            checked={native16bit}
            onChange={(native16bit) => set({ native16bit })}
          />
        </>
      )}
      <h3>This browser</h3>
      <div class="row">
        <Field label="Theme">
          <Select
            label="Theme"
            options={optionsOf(THEMES)}
            value={theme}
            onChange={(theme) => changeSettings({ theme })}
          />
        </Field>
      </div>
      <Checkbox
        label="Compile as I type (else on Alt+Enter)"
        checked={compileAsYouType}
        onChange={(compileAsYouType) => changeSettings({ compileAsYouType })}
      />
      <Checkbox label="Vim keys" checked={vim} onChange={(vim) => changeSettings({ vim })} />
    </Dialog>
  );
}
