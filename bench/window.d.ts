interface Window {
  /** From edit-timers.ts. */
  prepareEditTimers: typeof import('./edit-timers').prepare;
  /** From start.mjs. */
  firstCompile: Promise<{ took: number; answered: number }>;
  /** From page-spy.mjs. */
  spied(): Record<
    'compiles' | 'unanswered' | 'pipelines' | 'unfinished' | 'frames' | 'resources' | 'livePipelines',
    number
  >;
}
