// `shaderscope/embed`, which defines `<shader-scope>` and exports only types.

export interface SnapshotOptions {
  width: number;
  height: number;
  /** Of the first frame, in seconds. 0 by default. */
  time?: number;
  /** 1 by default. */
  frames?: number;
}

export interface ShaderScopeElement extends HTMLElement {
  /** Restarts the shader, runs `frames` frames at 60 a second with no input, and gives the last. */
  snapshot(options: SnapshotOptions): Promise<ImageData>;
}

declare global {
  interface HTMLElementTagNameMap {
    'shader-scope': ShaderScopeElement;
  }
}
