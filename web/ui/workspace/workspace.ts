// An open project: its state, what the compiler made of it, and its preview. The page has one, and so
// has each embed. Panes are functions of these signals.
import { batch, computed, effect, type Signal, signal } from '@preact/signals';
import { unlessHeldUp } from '../../compiler/client';
import type { Ask } from '../../compiler/service';
import { codeIn, findPass, newProject, tabsOf, withPlainBreaks } from '../../project/edit';
import { type Document, FIRST_VIEW, type PassName, type Project, type View } from '../../project/model';
import type { Size } from '../../render/core/backend';
import type { Scene } from '../../render/core/scene';
import { FIRST_STATUS, type Player, type PlayerStatus } from '../../render/player';
import { type Build, buildProject, type CompiledPass, CompileError } from '../../scene/build';
import type * as Controls from '../../scene/controls';
import { mayNeedOldDefaults, withTodaysDefaults } from '../../scene/legacy';
import { Inspection } from './inspection';
import { sourcesOf } from './places';

/** A line of a pass or of a file, counted from 1. */
export interface Place {
  tab: string;
  line: number;
  column?: number;
}

/** All that a workspace needs of its surroundings. browser.ts gives the real ones, and tests give their own. */
export interface Environment {
  ask: Ask;
  createPlayer(onStatus: (status: PlayerStatus) => void): Player;
  /** Starts to open the GPU, so that this overlaps with a compile. */
  warmUpDevice(): void;
  /** The scale at which the preview is as sharp as the screen. */
  sharpScale: number;
}

/** Changing one of these fields of a project needs no compile. */
const COSMETIC_FIELDS = ['title', 'author', 'licence', 'uniforms', 'pinned'];

export function needsCompile(before: Project, after: Project): boolean {
  const keys = Object.keys({ ...before, ...after }) as (keyof Project)[];
  return keys.some((key) => !COSMETIC_FIELDS.includes(key) && after[key] !== before[key]);
}

/** Shadertoy's own uniforms are all fed. */
function mayHaveControls({ project, passes }: Build): boolean {
  return (
    passes.get('Image')?.summary.lang !== 'shadertoy' ||
    tabsOf(project).some(({ code }) => code.includes('uniform'))
  );
}

export class Workspace {
  readonly project = signal<Project>(newProject(''));
  readonly view = signal<View>(FIRST_VIEW);
  /** Counts the documents opened, so that panes can tell a new one from an edit. */
  readonly opened = signal(0);
  readonly compilesAsYouType = signal(true);

  readonly build = signal<Build | undefined>(undefined);
  /** Why the latest compile gave no build. */
  readonly failure = signal<Error | undefined>(undefined);
  /** Set while the compile waits for another part of the compiler, which takes long on a slow network. */
  readonly isDownloading = signal(false);
  /** For each pass, the last compile that got past the front end. */
  readonly #lastGood = signal(new Map<PassName, CompiledPass>());
  /** The last scene that compiled, and the project that it came from. */
  readonly running = signal<{ project: Project; scene: Scene } | undefined>(undefined);

  /** Takes the edits that only change a number. It comes with the editor's tools. */
  tuner?: {
    expect(tab: string, from: number, to: number): Promise<void>;
    take(before: Project, after: Project): boolean;
    stop(): void;
  };
  /** Set while the tuner holds back the compile. */
  readonly isTuning = signal(false);
  /** What the tuner has drawn in place of `running`, until a compile has caught up with it. */
  readonly live = signal<Workspace['running']['value']>(undefined);
  readonly #sceneToShow = computed(() => (this.live.value ?? this.running.value)?.scene);

  readonly status = signal(FIRST_STATUS);
  readonly player: Player;
  /** The preview's size in pixels: a multiple of its size on the screen, or a fixed one. */
  readonly resolution: Signal<number | Size>;
  /** While a snapshot or an export has the GPU, the preview waits. */
  readonly suspensions = signal(0);
  readonly isOnScreen = signal(true);

  /** The source lines behind the output line under the pointer. */
  readonly pointedAt = signal<Place[]>([]);
  /** A place that the editor should scroll to. With a column, the cursor goes there too. */
  readonly destination = signal<Place | undefined>(undefined);

  readonly inspection = new Inspection();
  /** Opens a document made from this one. The page keeps the two apart in its library. */
  openAnother = (document: Document): void => this.open(document);

  readonly tab = computed(() => findPass(this.project.value, this.view.value.tab)?.name ?? 'Image');
  /** The file that the editor shows in place of `tab`, if any. */
  readonly file = computed(
    () => this.project.value.files?.find(({ name }) => name === this.view.value.file)?.name,
  );
  /** The name of what is in the editor. */
  readonly editorTab = computed(() => this.file.value ?? this.tab.value);
  #latestPass: PassName = 'Image';
  /** Common has no output of its own, so while it is open the outputs show the pass that was open before. */
  readonly outputTab = computed(() => {
    if (this.tab.value !== 'Common') this.#latestPass = this.tab.value;
    return findPass(this.project.value, this.#latestPass)?.name ?? 'Image';
  });
  readonly compiled = computed(() => this.#lastGood.value.get(this.outputTab.value));
  /** Why `compiled` is not of the source as it now is. A compile that is under way is no reason. */
  readonly staleness = computed(() => {
    const compiled = this.compiled.value;
    if (!compiled) return undefined;
    if (this.isTuning.value) return 'tuning';
    if (this.isDownloading.value) return 'download';
    if (this.failure.value) return 'failure';
    if (compiled !== this.build.value?.passes.get(this.outputTab.value)) return 'error';
    if (this.compilesAsYouType.value) return undefined;
    const isEdited = sourcesOf(compiled.request).some(
      ({ name, text }) => codeIn(this.project.value, name) !== text,
    );
    return isEdited ? 'edit' : undefined;
  });
  readonly isStale = computed(() => this.staleness.value !== undefined);
  readonly language = computed(
    () => this.project.value.language ?? this.build.value?.passes.get('Image')?.summary.lang,
  );

  /** The code that makes controls. It loads with the first build that may have any. */
  readonly #tuning = signal<typeof Controls | undefined>(undefined);
  readonly controls = computed(() => {
    const running = this.running.value;
    return (running && this.#tuning.value?.controlsOf(running.project, running.scene)) ?? [];
  });
  readonly uniforms = computed(() => {
    const controlValue = this.#tuning.value?.controlValue;
    const values = new Map<string, number[]>();
    for (const control of this.controls.value) {
      if (controlValue) values.set(control.name, controlValue(control, this.project.value));
    }
    return values;
  });
  readonly needsOldDefaults = computed(
    () => this.project.value.legacy && mayNeedOldDefaults(this.running.value, this.#tuning.value?.controlsOf),
  );

  readonly #isCompiling = signal(false);
  /** `settled` once the latest compile is over, and its first frame too if one is coming. */
  readonly progress = computed(() => {
    const { shown, problem, isHeld } = this.status.value;
    if (isHeld || this.failure.value) return 'stopped';
    const isFrameDue = !problem && this.isOnScreen.value && shown !== this.running.value?.scene;
    return this.isTuning.value || this.#isCompiling.value || isFrameDue ? 'working' : 'settled';
  });

  #compiling?: Promise<void>;
  #isCompileWanted = false;

  constructor(readonly environment: Environment) {
    this.resolution = signal<number | Size>(environment.sharpScale);
    this.player = environment.createPlayer((status) => {
      this.status.value = status;
    });
  }

  /** Keeps the preview in step with the state, until the function that it gives is called. */
  connect(): () => void {
    const stops = [
      // Edits that waited for Alt+Enter wait no longer once compiling as you type is switched on.
      this.compilesAsYouType.subscribe((isOn) => {
        const built = this.build.peek()?.project;
        if (isOn && built && needsCompile(built, this.project.peek())) void this.compile();
      }),
      effect(() => this.player.setUniforms(this.uniforms.value)),
      effect(() => this.player.setVisible(this.isOnScreen.value && this.suspensions.value === 0)),
      effect(() => {
        const scene = this.#sceneToShow.value;
        if (!scene || this.suspensions.value === 0) void this.player.show(scene);
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      void this.player.show(undefined);
    };
  }

  /** With `shouldCompile` false, nothing is compiled until the next edit or `compile()`. */
  open({ project, view: { still, ...view } }: Document, shouldCompile = true): void {
    const passes = project.passes.map(withPlainBreaks);
    const files = project.files?.map(withPlainBreaks);
    batch(() => {
      this.project.value = { ...project, passes, ...(files && { files }) };
      this.view.value = view;
      this.opened.value++;
      this.tuner?.stop();
      this.live.value = undefined;
      this.running.value = undefined;
      this.failure.value = undefined;
      this.isDownloading.value = false;
      this.build.value = undefined;
      this.#lastGood.value = new Map();
      if (still) {
        this.resolution.value = { width: still.width, height: still.height };
      } else if (typeof this.resolution.value !== 'number') {
        this.resolution.value = this.environment.sharpScale;
      }
    });
    this.player.reset(still);
    if (shouldCompile) void this.compile();
  }

  /** The document as it stands. A paused preview is part of it. */
  get document(): Document {
    const still = this.player.status.isPlaying ? undefined : this.player.still;
    return { project: this.project.value, view: { ...this.view.value, still } };
  }

  /** A choice, as from a menu, always compiles. Typing does so only with `compilesAsYouType`. */
  edit(change: (project: Project) => Project, how: 'typed' | 'chosen' = 'chosen'): void {
    const before = this.project.value;
    const after = change(before);
    const isCompileDue = needsCompile(before, after);
    const canModernize = after.legacy && isCompileDue && !this.needsOldDefaults.value;
    const project = canModernize ? withTodaysDefaults(after) : after;
    // All that follows the project waits until the compiler or the GPU has been given its work.
    batch(() => {
      this.project.value = project;
      if (!isCompileDue || (how === 'typed' && !this.compilesAsYouType.value)) return;
      if (how === 'chosen' || !this.tuner?.take(before, project)) void this.compile();
    });
  }

  /** Changes what the user is looking at, which never needs a compile. */
  look(change: Partial<View>): void {
    const closing = change.tab && { file: undefined };
    this.view.value = { ...this.view.value, ...closing, ...change };
  }

  /** Opens a pass or a file in the editor. With a file, the outputs are those of a pass that includes it. */
  showTab(name: string): void {
    const pass = this.project.value.passes.find((each) => each.name === name);
    const includers: PassName[] = [];
    for (const [tab, { summary }] of this.build.value?.passes ?? []) {
      if (summary.includes.some(({ file }) => file === name)) includers.push(tab);
    }
    const current = this.outputTab.value;
    const tab = pass?.name ?? (includers.includes(current) ? current : (includers[0] ?? current));
    this.look({ tab, file: pass ? undefined : name, highlight: undefined });
  }

  play(): void {
    if (!this.build.value) void this.compile();
    this.player.play();
  }

  goTo(place: Place): void {
    if (codeIn(this.project.value, place.tab) === undefined) return;
    batch(() => {
      if (place.tab !== this.editorTab.value) this.showTab(place.tab);
      this.destination.value = place;
    });
  }

  /** Settles when the project as it now is has been compiled. Edits made meanwhile are taken together. */
  compile(): Promise<void> {
    this.#isCompileWanted = true;
    this.#compiling ??= this.#compileUntilCurrent();
    this.tuner?.stop();
    return this.#compiling;
  }

  async #compileUntilCurrent(): Promise<void> {
    this.#isCompiling.value = true;
    this.environment.warmUpDevice();
    while (this.#isCompileWanted) {
      this.#isCompileWanted = false;
      const opened = this.opened.peek();
      const live = this.live.peek();
      const result = await this.#buildUnlessOvertaken().catch((error: Error) => error);
      if (!result) continue;
      // An error leaves the last good picture up, and that may have been the tuner's alone.
      const isFaulty = result instanceof Error || !result.scene;
      const tuned = live && isFaulty && (await this.#buildWithControls(live.project).catch(() => undefined));
      // The result is of no use if another document was opened meanwhile.
      if (opened !== this.opened.peek()) continue;
      batch(() => {
        this.isDownloading.value = false;
        if (tuned) this.#accept(tuned);
        if (result instanceof Error) this.failure.value = result;
        else this.#accept(result);
        if (this.live.peek() === live) this.live.value = undefined;
      });
    }
    this.#compiling = undefined;
    this.#isCompiling.value = false;
  }

  /** Gives nothing where the build waits for a download and the user has gone on, perhaps to what needs none. */
  #buildUnlessOvertaken(): Promise<Build | undefined> {
    const opened = this.opened.peek();
    const isOvertaken = () => {
      if (opened !== this.opened.peek()) return true;
      this.isDownloading.value = true;
      return this.#isCompileWanted;
    };
    const build = (ask: Ask) => this.#buildWithControls(this.project.peek(), ask);
    return unlessHeldUp(this.environment.ask, build, isOvertaken);
  }

  async #buildWithControls(project: Project, ask = this.environment.ask): Promise<Build> {
    const build = await buildProject(ask, project, this.build.peek());
    if (mayHaveControls(build))
      this.#tuning.value = this.#tuning.peek() ?? (await import('../../scene/controls'));
    return build;
  }

  #accept(build: Build): void {
    const good = [...build.passes].filter(([, { summary }]) => summary.steps.length > 0);
    batch(() => {
      this.build.value = build;
      this.failure.value = undefined;
      this.#lastGood.value = new Map([...this.#lastGood.value, ...good]);
      const before = this.running.value?.project;
      const tuning = this.#tuning.value;
      if (before && build.scene && tuning)
        this.project.value = tuning.followHints(before, build.project, this.project.value);
      if (build.scene) this.running.value = { project: build.project, scene: build.scene };
      // A valid shader that WebGPU cannot take has no picture, and the one before would mislead.
      else if (good.length === build.passes.size) this.running.value = undefined;
    });
  }

  /** The build of the project as it now is. The one on the screen may be from before the last edit. */
  async built(): Promise<Build> {
    await this.compile();
    const build = this.build.value;
    const failure = this.failure.value;
    if (failure || !build) throw failure;
    return build;
  }

  /** The scene of the project as it now is. Rejects with the errors where there is none. */
  async finished(): Promise<Scene> {
    const build = await this.built();
    if (build.scene) return build.scene;
    throw new CompileError(build.diagnostics);
  }

  /** Runs `work` with the preview stopped, so that the two do not compete for the GPU. */
  async alone<T>(work: () => Promise<T>): Promise<T> {
    this.suspensions.value++;
    try {
      return await work();
    } finally {
      this.suspensions.value--;
    }
  }
}
