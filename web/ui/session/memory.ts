// Small things that the browser remembers. Where it refuses to, they are simply forgotten:
// the library reports a blocked store, since that is where work would be lost.

type Area = 'localStorage' | 'sessionStorage';

export function recall(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(`shaderscope.${key}`) ?? 'null');
  } catch {
    return null;
  }
}

export function remember(area: Area, key: string, value: unknown): void {
  try {
    window[area].setItem(`shaderscope.${key}`, JSON.stringify(value));
  } catch {}
}
