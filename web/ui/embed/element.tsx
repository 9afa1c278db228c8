// `<shader-scope>`: a live shader in any page. All on a page share one compiler and one device.
import { render } from 'preact';
import type { ShaderScopeElement, SnapshotOptions } from '../../../types/embed';
import { newProject } from '../../project/edit';
import { decodeLink, STEP_LINK } from '../../project/link';
import { type Document, FIRST_VIEW, InputError } from '../../project/model';
import { record } from '../../render/offline';
import css from '../styles/embed.css?inline';
import { browserWorkspace } from '../workspace/browser';
import type { Workspace } from '../workspace/workspace';
import { documentOf, PROJECT_ATTRIBUTES, panesOf, VIEW_ATTRIBUTES, viewOf } from './attributes';
import { Embed } from './Embed';
import type { Source } from './files';

// A server that renders a page imports this module too, so nothing here or in its imports may need the DOM to load.
const Base = globalThis.HTMLElement ?? Object;

let styles: CSSStyleSheet | undefined;

function sharedStyles(): CSSStyleSheet {
  if (!styles) {
    styles = new CSSStyleSheet();
    styles.replaceSync(css);
  }
  return styles;
}

/** `src` is a file's address or a share link. Without it, the source is in a child `<script>`. */
async function mainOf(element: Element): Promise<URL | Document> {
  const src = element.getAttribute('src');
  if (src === null) {
    const code = element.querySelector('script')?.textContent?.replace(/^\s*\n/, '');
    if (code === undefined)
      throw new InputError('<shader-scope> needs a `src`, or a <script> with the source in it.');
    return { project: newProject(code), view: FIRST_VIEW };
  }
  const url = new URL(src, document.baseURI);
  const link = await decodeLink(url.hash.slice(1));
  if (link?.kind === 'document') return link.document;
  return link ? new URL(link.address, url) : url;
}

async function load(element: Element, workspace: Workspace): Promise<Source> {
  const others = (element.getAttribute('files')?.match(/\S+/g) ?? []).map(
    (address) => new URL(address, document.baseURI),
  );
  const main = await mainOf(element);
  if (main instanceof URL && (main.hash.startsWith(STEP_LINK) || main.pathname.endsWith('.md')))
    return (await import('./lesson')).lessonSource(main, workspace);
  if (!(main instanceof URL) && others.length === 0) return { document: main };
  return (await import('./files')).withFiles(main, others);
}

class ShaderScope extends Base implements ShaderScopeElement {
  static observedAttributes = [...PROJECT_ATTRIBUTES, ...VIEW_ATTRIBUTES];

  readonly #root = this.attachShadow({ mode: 'open' });
  readonly #workspace = browserWorkspace();
  #loading?: Promise<Document>;
  #lesson: Source['lesson'];
  #disconnect?: () => void;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sharedStyles()];
    // While the focus is inside, keys are ours and not a slide deck's. Escape gives them back.
    for (const type of ['keydown', 'keyup', 'keypress'])
      this.#root.addEventListener(type, (event) => this.#keepKey(event as KeyboardEvent));
  }

  connectedCallback(): void {
    this.#disconnect = this.#workspace.connect();
    this.#render();
    void this.#loaded().catch(() => {});
  }

  disconnectedCallback(): void {
    this.#disconnect?.();
    this.#disconnect = undefined;
    render(null, this.#root);
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    if (PROJECT_ATTRIBUTES.includes(name)) this.#loading = undefined;
    if (!this.#disconnect) return;
    this.#render();
    this.#loaded().then(
      ({ view }) => this.#follow(name, view),
      () => {},
    );
  }

  /** Restarts the shader, runs `frames` frames at 60 a second with no input, and gives the last. */
  snapshot({ width, height, time = 0, frames = 1 }: SnapshotOptions): Promise<ImageData> {
    const workspace = this.#workspace;
    return workspace.alone(async () => {
      await this.#loaded();
      const scene = await workspace.finished();
      workspace.player.restart();
      return record(scene, workspace.uniforms.value, { width, height, time, frames, rate: 60 });
    });
  }

  #render(): void {
    const Lesson = this.#lesson?.View;
    render(Lesson ? <Lesson /> : <Embed workspace={this.#workspace} panes={panesOf(this)} />, this.#root);
  }

  #follow(attribute: string, base: Document['view']): void {
    const workspace = this.#workspace;
    const { tab, file, step, highlight, pixel } = viewOf(this, base);
    workspace.look({ tab, file, step, highlight, pixel });
    if (highlight) workspace.goTo({ tab: workspace.editorTab.value, line: highlight[0] });
    if (this.hasAttribute('paused')) workspace.player.pause();
    else if (attribute === 'paused') workspace.play();
  }

  /** Loads once for each `src`. A failure shows in the preview, and rejects `snapshot`. */
  #loaded(): Promise<Document> {
    if (this.#loading) return this.#loading;
    const loading: Promise<Document> = load(this, this.#workspace)
      .then(async ({ document: loaded, addMedia, lesson }) => {
        if (loading !== this.#loading) return loaded;
        this.#lesson?.stop();
        this.#lesson = lesson;
        if (lesson) lesson.start();
        else this.#workspace.open(documentOf(this, loaded));
        if (this.#disconnect) this.#render();
        this.#follow('src', loaded.view);
        await addMedia?.(this.#workspace);
        return loaded;
      })
      .catch((error: Error) => {
        if (loading === this.#loading) this.#workspace.failure.value = error;
        throw error;
      });
    this.#loading = loading;
    return loading;
  }

  #keepKey(event: KeyboardEvent): void {
    event.stopPropagation();
    const isFree = event.type === 'keydown' && event.key === 'Escape' && !event.defaultPrevented;
    if (isFree) (this.#root.activeElement as HTMLElement | null)?.blur();
  }
}

if (globalThis.customElements && !customElements.get('shader-scope')) {
  customElements.define('shader-scope', ShaderScope);
}
