// Hooks that several panes use.
import { useEffect, useState } from 'preact/hooks';

export interface Loaded<T> {
  value?: T;
  error?: Error;
}

/** The result of the latest load that has ended, so that the one before stays in view meanwhile. */
export function useLoaded<T>(load: () => Promise<T> | undefined, inputs: unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let isCurrent = true;
    Promise.resolve(load()).then(
      (value) => isCurrent && setLoaded({ value }),
      (error: Error) => isCurrent && setLoaded({ error }),
    );
    return () => {
      isCurrent = false;
    };
  }, inputs);
  return loaded;
}

/** Where a key leads in a list of `count` items, if it is one that moves. */
export function indexAfterKey(key: string, index: number, count: number): number | undefined {
  if (key === 'Home') return 0;
  if (key === 'End') return count - 1;
  if (key === 'ArrowLeft' || key === 'ArrowUp') return (Math.max(0, index) + count - 1) % count;
  return key === 'ArrowRight' || key === 'ArrowDown' ? (index + 1) % count : undefined;
}
