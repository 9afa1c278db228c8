// How the source is read, and how hard it is optimized.
import type { JSX } from 'preact';
import { HOST_LABELS, type Language } from '../../compiler/types';
import { findPass, setLevel } from '../../project/edit';
import { LANGUAGES, type Project } from '../../project/model';
import { withTodaysDefaults } from '../../scene/legacy';
import { Select } from '../widgets/fields';
import { LANGUAGE_LABELS } from '../widgets/labels';
import type { Workspace } from '../workspace/workspace';

type Level = Project['opt'] | 'edited';

const LEVELS: [Level, string][] = [
  [0, '-O0'],
  [1, '-O1'],
  [2, '-O2'],
];

type Host = keyof typeof HOST_LABELS;
type Reading = Language | Host | undefined;

const isHost = (reading: string | undefined): reading is Host => `${reading}` in HOST_LABELS;

/** A host brings its own language. A language alone means no host, where the text would otherwise have one. */
function readAs(project: Project, reading: Reading, recognised: Host | undefined): Project {
  if (isHost(reading)) return { ...withTodaysDefaults(project), language: undefined, host: reading };
  return { ...project, language: reading, host: reading && recognised && 'none' };
}

export function LanguageChoice({ workspace }: { workspace: Workspace }): JSX.Element {
  const { language, host } = workspace.project.value;
  const { lang, hosting } = workspace.build.value?.passes.get('Image')?.summary ?? {};
  const recognised = hosting?.name as Host | undefined;
  const chosen = isHost(host) ? host : language && (recognised ?? language);
  const detected = !chosen && (hosting?.label ?? (lang && LANGUAGE_LABELS[lang]));
  const readings: [Reading, string][] = [
    [undefined, detected ? `Auto: ${detected}` : 'Auto'],
    ...LANGUAGES.map((name): [Language, string] => [name, LANGUAGE_LABELS[name]]),
    ...(Object.entries(HOST_LABELS) as [Host, string][]),
  ];
  return (
    <Select
      label="Language"
      options={readings}
      value={chosen}
      onChange={(reading) => workspace.edit((old) => readAs(old, reading, recognised))}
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
