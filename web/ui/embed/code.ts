// The panes that need CodeMirror, as one module for an embed to load late.
export { OutputPane } from '../outputs/OutputPane';
export { SourcePane } from '../source/SourcePane';
