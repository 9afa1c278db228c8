// All of the backend that only storage, kernels and unusual textures need, so that it loads as one piece.
export { createKernel } from './kernel';
export { createStore } from './store';
export { layoutEntry } from './unusual';
