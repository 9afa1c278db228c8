// A pinned version of the source beside the edited one: pictures, costs, time and the diff of any output.
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { ask } from '../../compiler/shared';
import type { Stats } from '../../compiler/types';
import { FIRST_VIEW, type Project } from '../../project/model';
import { pin, pinnedVersion, unpin } from '../../project/pinning';
import { buildProject, type CompiledPass, CompileError } from '../../scene/build';
import css from '../explorer/costs.css?inline';
import { ESTIMATES, FIGURES } from '../explorer/figures';
import { Pictures } from '../explorer/Pictures';
import { COMPARED, type ComparedName, PinnedDiff } from '../explorer/PinnedDiff';
import { lastOptimized } from '../explorer/StepChoice';
import toolsCss from '../explorer/tools.css?inline';
import { Select } from '../widgets/fields';
import { type Loaded, useLoaded } from '../widgets/hooks';
import { Icon } from '../widgets/Icon';
import { Menu } from '../widgets/Menu';
import { notify } from '../widgets/notices';
import { Prose } from '../widgets/Prose';
import { Styles } from '../widgets/Styles';
import { analyze } from '../workspace/analyze';
import type { Pane, PaneProps } from '../workspace/pane';
import { momentOf, type Photograph, photograph, sceneOf } from '../workspace/photograph';
import type { Workspace } from '../workspace/workspace';

const PICTURE_WIDTH = 480;
const SHOWN = [
  [undefined, 'Pictures and costs'] as const,
  ...Object.entries(COMPARED).map(([name, { label }]) => [name as ComparedName, `Diff of ${label}`] as const),
];

type Pair<T> = [pinned: T, edited: T];

/** Both versions at the preview's time. Edits that come while the GPU is busy are drawn together. */
function usePhotographs(workspace: Workspace, pinned: Project, round: number): Loaded<Pair<Photograph>> {
  const running = workspace.running.value;
  const { uniforms } = workspace.project.value;
  const latest = useRef<Promise<unknown>>(Promise.resolve());
  return useLoaded(() => {
    if (!running) return Promise.reject(new Error('The edited version has no picture.'));
    const drawBoth = async (): Promise<Pair<Photograph>> => {
      const moment = momentOf(workspace, PICTURE_WIDTH);
      const draw = async (project: Project, scene = running.scene) =>
        photograph({ ...project, uniforms }, scene, moment, true);
      return [await draw(pinned, await sceneOf(pinned)), await draw(running.project)];
    };
    const turn: Promise<Pair<Photograph> | undefined> = Promise.allSettled([latest.current]).then(() =>
      latest.current === turn ? workspace.alone(drawBoth) : undefined,
    );
    latest.current = turn;
    return turn as Promise<Pair<Photograph>>;
  }, [pinned, running, uniforms, round]);
}

function Row({
  label,
  values,
  digits = 0,
}: {
  label: string;
  values: number[];
  digits?: number;
}): JSX.Element {
  const [before = 0, after = 0] = values.map((value) => Number(value.toFixed(digits)));
  const written = (value: number) => value.toLocaleString('en', { minimumFractionDigits: digits });
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>{written(before)}</td>
      <td>{written(after)}</td>
      <td class={after > before ? 'more' : 'less'}>
        {after !== before && `${after > before ? '+' : '−'}${written(Math.abs(after - before))}`}
      </td>
    </tr>
  );
}

interface OverviewProps {
  workspace: Workspace;
  pinned: Project;
  compiles: Pair<CompiledPass>;
}

function Overview({ workspace, pinned, compiles }: OverviewProps): JSX.Element {
  const [round, setRound] = useState(0);
  const { value: photographs, error } = usePhotographs(workspace, pinned, round);
  const statsOf = ({ request, summary }: CompiledPass): Promise<Stats> =>
    analyze('stats', request, lastOptimized(summary.steps));
  const stats = useLoaded(() => Promise.all(compiles.map(statsOf)), compiles);
  const problem = error ?? stats.error;
  const size = photographs && `${photographs[0].picture.width}×${photographs[0].picture.height}`;
  return (
    <div class="costs pinned">
      {photographs && (
        <Pictures
          pictures={[photographs[0].picture, photographs[1].picture]}
          captions={['Pinned', 'Edited']}
          isOnScreen
        />
      )}
      {!photographs && !error && <p class="note">Drawing both versions…</p>}
      {problem && (
        <p class="note" role="status">
          <Prose text={problem.message} />
        </p>
      )}
      <table class="figures">
        <thead>
          <tr>
            <td />
            <th scope="col">Pinned</th>
            <th scope="col">Edited</th>
            <th scope="col">Change</th>
          </tr>
        </thead>
        <tbody>
          {photographs && (
            <Row
              label={`${photographs[0].isGpuTime ? 'GPU time' : 'Wait'} for a frame of ${size}, in ms`}
              values={photographs.map(({ milliseconds = 0 }) => milliseconds)}
              digits={2}
            />
          )}
          {FIGURES.map(
            ({ label, of }, index) =>
              stats.value && <Row key={index} label={label} values={stats.value.map(of)} />,
          )}
        </tbody>
      </table>
      <p class="note">
        {ESTIMATES}{' '}
        <button type="button" class="link" onClick={() => setRound(round + 1)}>
          Draw and time them again
        </button>
      </p>
    </div>
  );
}

/** The pinned version may be the only copy of that source, so replacing it can be undone. */
function replacePin(workspace: Workspace, change: (project: Project) => Project, words: string): void {
  const [{ pinned }, opened] = [workspace.project.peek(), workspace.opened.peek()];
  workspace.edit(change);
  const run = () =>
    opened === workspace.opened.peek() && workspace.edit((project) => ({ ...project, pinned }));
  notify(words, { action: { label: 'Undo', run } });
}

function PinnedOutput({ workspace, compiled }: PaneProps): JSX.Element {
  const project = workspace.project.value;
  const tab = workspace.outputTab.value;
  const shown = SHOWN.find(([name]) => name === workspace.view.value.compared)?.[0];
  const show = (compared: ComparedName | undefined) => workspace.look({ compared });
  // Typing changes neither the pinned source nor the settings that it shares.
  const { passes, uniforms: _, files: __, media, ...settings } = project;
  const shared = JSON.stringify([{ ...settings, pinned: 0 }, passes.map((pass) => ({ ...pass, code: '' }))]);
  const pinned = useMemo(() => pinnedVersion(project), [project.pinned, media, shared]);
  const { value: before, error } = useLoaded(async () => {
    if (!pinned) return undefined;
    const build = await buildProject(ask, pinned);
    const pass = build.passes.get(tab);
    if (!pass) throw new Error(`The pinned version has no ${tab}.`);
    if (pass.summary.steps.length === 0) throw new CompileError(build.diagnostics);
    return pass;
  }, [pinned, tab]);

  if (!pinned) {
    return (
      <div class="empty">
        <p>
          Pin the source as it is now, edit it, and see what changed: the picture, the costs and each output.
        </p>
        <br />
        <button type="button" class="primary" onClick={() => workspace.edit(pin)}>
          Pin this version
        </button>
      </div>
    );
  }
  const openPinned = () => {
    const version = { ...pinned, uniforms: project.uniforms, title: `${project.title} (pinned)` };
    workspace.openAnother({ project: version, view: FIRST_VIEW });
  };
  const items = [
    {
      label: 'Pin this version instead',
      run: () => replacePin(workspace, pin, 'This version is now pinned.'),
    },
    { label: 'Open the pinned version as a project', run: openPinned },
    { label: 'Unpin', run: () => replacePin(workspace, unpin, 'The pinned version is gone.') },
  ];
  return (
    <div class="listing">
      <Styles css={toolsCss} />
      <Styles css={css} />
      <div class="toolbar">
        <Select label="Compare" options={SHOWN} value={shown} onChange={show} />
        <span class="caption">The pinned version comes first. A link holds both.</span>
        <Menu items={items}>
          Pin <Icon name="down" />
        </Menu>
      </div>
      {!before ? (
        <p class="empty">{error && <Prose text={error.message} />}</p>
      ) : shown ? (
        <PinnedDiff workspace={workspace} name={shown} pinned={before.request} edited={compiled.request} />
      ) : (
        <Overview workspace={workspace} pinned={pinned} compiles={[before, compiled]} />
      )}
    </div>
  );
}

export const pane: Pane = { View: PinnedOutput };
