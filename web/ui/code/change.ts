// Finds one replacement that turns a text into another, keeping their common start and end.

export function changeBetween(old: string, text: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old.charCodeAt(from) === text.charCodeAt(from)) from++;
  while (
    from + tail < shorter &&
    old.charCodeAt(old.length - 1 - tail) === text.charCodeAt(text.length - 1 - tail)
  )
    tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}
