// A course is a list of lessons. It comes with the page, from files, or from an address.
import * as v from 'valibot';
import { toBase64 } from '../project/base64';
import { download, readText } from '../project/files';
import { InputError } from '../project/model';
import { type Lesson, parseLesson } from './format';
import { fenceWords, isHeading, linesOf, tokensOf } from './markdown';
import type { CourseLanguage } from './spelling';

const LessonFileSchema = v.object({
  /** As the course lists it, without `.md`. Links hold it. */
  name: v.string(),
  text: v.string(),
  /** Where it was fetched from, which its relative links and images start at. */
  address: v.optional(v.string()),
});
export type LessonFile = v.InferOutput<typeof LessonFileSchema>;

/** It is plain data, so that the browser can keep one for use offline. */
export const CourseSchema = v.object({
  /** The name of one of ours, an address, or `file:` and the title. */
  id: v.string(),
  title: v.string(),
  /** In Markdown. */
  about: v.string(),
  lessons: v.pipe(v.array(LessonFileSchema), v.nonEmpty()),
  /** The addresses of the images that came with it, by their file names. */
  images: v.record(v.string(), v.string()),
});
export type Course = v.InferOutput<typeof CourseSchema>;

export const FROM_FILES = 'file:';

export const fileNameOf = (path: string): string => path.split('/').at(-1) ?? '';
const withoutExtension = (path: string): string => path.replace(/\.md$/i, '');

interface Outline {
  title: string;
  about: string;
  /** The paths in its `lessons` block. A lesson has none. */
  paths?: string[];
}

function outlineOf(text: string): Outline {
  const tokens = tokensOf(text);
  const heading = tokens.find((token) => isHeading(token, 1));
  const list = tokens.find((token) => fenceWords(token)[0] === 'lessons');
  const title = heading?.text ?? 'Untitled';
  if (!list || !('text' in list)) return { title, about: '' };
  const about = tokens.filter((token) => token !== heading && token !== list).map(({ raw }) => raw);
  return { title, about: about.join(''), paths: linesOf(list.text) };
}

/** In a course of several, an error names the file at fault. */
export async function lessonOf(course: Course, file: LessonFile, language?: CourseLanguage): Promise<Lesson> {
  try {
    return await parseLesson(file.text, language);
  } catch (error) {
    if (course.lessons.length === 1) throw error;
    throw new InputError(`${file.name}.md: ${(error as Error).message}`);
  }
}

/** Finds a fault now, and not in the middle of a class. */
async function checked(course: Course): Promise<Course> {
  if (course.lessons.length === 0) throw new InputError('The course lists no lessons.');
  const fileWith = new Map<string, string>();
  for (const file of course.lessons) {
    const { title, languages } = await lessonOf(course, file);
    if (fileWith.has(title)) {
      throw new InputError(
        `${fileWith.get(title)}.md and ${file.name}.md are both called “${title}”. Answers are kept by the title, so change one.`,
      );
    }
    fileWith.set(title, file.name);
    for (const language of languages.slice(1)) await lessonOf(course, file, language);
  }
  return course;
}

/** `texts` go by their file names. Where none of them lists the others, all are lessons, in the order of their names. */
export function courseOf(texts: Map<string, string>, images: Course['images'], id?: string): Course {
  const names = [...texts.keys()].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const outlines = names.map((name) => outlineOf(texts.get(name) ?? ''));
  const outline = outlines.find(({ paths }) => paths) ?? outlines[0];
  if (!outline) throw new InputError('A lesson is a Markdown file, whose name ends in `.md`.');
  const lessons = (outline.paths ?? names).map((path) => {
    const text = texts.get(fileNameOf(path));
    if (text === undefined)
      throw new InputError(`The course lists ${path}. Open that file together with it.`);
    return { name: withoutExtension(path), text };
  });
  const { title, about } = outline;
  return { id: id ?? FROM_FILES + title, title, about, lessons, images };
}

export async function courseFromFiles(files: File[]): Promise<Course> {
  const texts = new Map<string, string>();
  const images: [string, string][] = [];
  for (const file of files) {
    if (file.type.startsWith('image/')) {
      const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
      images.push([file.name, `data:${file.type};base64,${base64}`]);
    } else texts.set(file.name, await readText(file));
  }
  return checked(courseOf(texts, Object.fromEntries(images)));
}

/** The address is that of a course, or of one lesson. */
export async function courseFromAddress(url: URL): Promise<Course> {
  const text = await readText(await download(url));
  const { title, about, paths } = outlineOf(text);
  const fetchLesson = async (path: string): Promise<LessonFile> => {
    const address = new URL(path, url);
    // Leave to load a course is no leave to call on other sites.
    if (address.origin !== url.origin)
      throw new InputError(`${address} is not on the same site as its course.`);
    return {
      name: withoutExtension(path),
      text: await readText(await download(address)),
      address: address.href,
    };
  };
  const alone = { name: withoutExtension(fileNameOf(url.pathname)), text, address: url.href };
  const lessons = paths ? await Promise.all(paths.map(fetchLesson)) : [alone];
  return checked({ id: url.href, title, about, lessons, images: {} });
}
