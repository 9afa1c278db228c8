// Small things that the browser remembers. Where it refuses to, they are simply forgotten:
// the library reports a blocked store, since that is where work would be lost.

type Area = 'localStorage' | 'sessionStorage';

const PREFIX = 'shaderscope.';

export function recall(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? 'null');
  } catch {
    return null;
  }
}

/** Gives whether the browser took it. */
export function remember(area: Area, key: string, value: unknown): boolean {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function forget(area: Area, key: string): void {
  try {
    window[area].removeItem(PREFIX + key);
  } catch {}
}

export function keysStartingWith(area: Area, start: string): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
