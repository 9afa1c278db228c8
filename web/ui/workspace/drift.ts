// Finds the lines of a compiled text again in the text that it has been edited into.

/** For each line that occurs once, its number; for one that repeats, `undefined`. */
function numbersOf(lines: string[], firstNumber: number): Map<string, number | undefined> {
  const numbers = new Map<string, number | undefined>();
  for (const [index, line] of lines.entries()) {
    numbers.set(line, numbers.has(line) ? undefined : firstNumber + index);
  }
  return numbers;
}

/**
 * Maps line numbers of `before` to those of `after`, both from 1. A line that is gone, or cannot be told from
 * others, has no entry: no link is better than a wrong one.
 */
export function matchLines(before: string, after: string): Map<number, number> {
  const old = before.split('\n').map((line) => line.trim());
  const now = after.split('\n').map((line) => line.trim());
  const shorter = Math.min(old.length, now.length);
  const matches = new Map<number, number>();

  let head = 0;
  while (head < shorter && old[head] === now[head]) {
    head++;
    matches.set(head, head);
  }
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) {
    matches.set(old.length - tail, now.length - tail);
    tail++;
  }

  const oldMiddle = old.slice(head, old.length - tail);
  const newMiddle = now.slice(head, now.length - tail);
  // A single line that differs is the one being typed on.
  if (oldMiddle.length === 1 && newMiddle.length === 1) return matches.set(head + 1, head + 1);
  const newNumbers = numbersOf(newMiddle, head + 1);
  for (const [line, from] of numbersOf(oldMiddle, head + 1)) {
    const to = newNumbers.get(line);
    if (from && to) matches.set(from, to);
  }
  return matches;
}
