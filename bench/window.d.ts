interface Window {
  /** From page-spy.mjs. */
  spied(): Record<
    'compiles' | 'unanswered' | 'pipelines' | 'unfinished' | 'frames' | 'resources' | 'livePipelines',
    number
  >;
}
