// The lessons that come with the page, in order.
const files = import.meta.glob<string>('./*.md', { query: '?raw', import: 'default', eager: true });

export const LESSON_TEXTS: string[] = Object.keys(files)
  .sort()
  .map((name) => files[name] ?? '');
