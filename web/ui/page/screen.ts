// The shape of the window. The styles read it from the root's `data-screen`.
import { signal } from '@preact/signals';

/** `tall` is a phone held upright, and `short` is one on its side. */
export type Screen = 'wide' | 'tall' | 'short';

function measure(): Screen {
  // Unlike `innerWidth` in Safari, these do not change with a pinch.
  const { clientWidth, clientHeight } = document.documentElement;
  if (clientHeight < 480 && clientWidth >= 560) return 'short';
  return clientWidth < 700 ? 'tall' : 'wide';
}

export const screen = signal(measure());

addEventListener('resize', () => {
  screen.value = measure();
});
