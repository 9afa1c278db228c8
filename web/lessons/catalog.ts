// The courses that come with the page. Each is a folder, in which `course.md` lists the lessons.
import { type Course, courseOf, fileNameOf } from './course';

const texts = import.meta.glob<string>('./{shaders,compilers}/*.md', {
  query: '?raw',
  import: 'default',
  eager: true,
});
const images = import.meta.glob<string>('./*/*.svg', { query: '?url', import: 'default', eager: true });

function inFolder(files: Record<string, string>, folder: string): [string, string][] {
  const own = Object.entries(files).filter(([path]) => path.startsWith(`./${folder}/`));
  return own.map(([path, content]) => [fileNameOf(path), content]);
}

export const COURSES: Course[] = ['shaders', 'compilers'].map((id) =>
  courseOf(new Map(inFolder(texts, id)), Object.fromEntries(inFolder(images, id)), id),
);
