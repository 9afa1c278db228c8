// How the source is read, and how hard it is optimized.
import type { JSX } from 'preact';
import type { Language } from '../../compiler/types';
import { findPass, setLevel } from '../../project/edit';
import { LANGUAGES, type Project } from '../../project/model';
import { Select } from '../widgets/fields';
import { LANGUAGE_LABELS } from '../widgets/labels';
import type { Workspace } from '../workspace/workspace';

type Level = Project['opt'] | 'edited';

const LEVELS: [Level, string][] = [
  [0, '-O0'],
  [1, '-O1'],
  [2, '-O2'],
];

export function LanguageChoice({ workspace }: { workspace: Workspace }): JSX.Element {
  const { language } = workspace.project.value;
  const detected = language ? undefined : workspace.language.value;
  const languages: [Language | undefined, string][] = [
    [undefined, detected ? `Auto: ${LANGUAGE_LABELS[detected]}` : 'Auto'],
    ...LANGUAGES.map((name): [Language, string] => [name, LANGUAGE_LABELS[name]]),
  ];
  return (
    <Select
      label="Language"
      options={languages}
      value={language}
      onChange={(language) => workspace.edit((old) => ({ ...old, language }))}
    />
  );
}

/** Over a pipeline of the user's own, no level applies. Choosing one, even the same again, drops it. */
export function LevelChoice({ workspace }: { workspace: Workspace }): JSX.Element {
  const project = workspace.project.value;
  const isEdited = findPass(project, workspace.outputTab.value)?.pipeline !== undefined;
  const choose = (level: Level) => {
    if (level !== 'edited') workspace.edit((old) => setLevel(old, level));
  };
  return (
    <Select<Level>
      label="Optimization"
      options={isEdited ? [...LEVELS, ['edited', 'Edited']] : LEVELS}
      value={isEdited ? 'edited' : project.opt}
      onChange={choose}
    />
  );
}
