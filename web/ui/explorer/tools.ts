// The explorer's dialogs, as one module to load late.
export { Bisection } from './Bisection';
export { BugReport } from './BugReport';
export { Comparison } from './Comparison';
export { Reduction } from './Reduction';
