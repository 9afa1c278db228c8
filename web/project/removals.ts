// Finds what an edit took out of a project, so that it can go to the trash whichever command made the edit.
import { codeIn, findPass } from './edit';
import { newId } from './library';
import { type Channel, type Document, FIRST_VIEW, type Media, type PassName, type Project } from './model';

/** A tab, a named file, or the user's file that was on one of its channels, or that a storage buffer started from. */
export interface Part {
  name: string;
  tab: PassName;
  channel?: number;
  buffer?: string;
  /** Set where `name` is that of one of the project's `files`. */
  isNamedFile?: boolean;
}

export interface Removal {
  /** The id of its entry in the trash. */
  id: string;
  part: Part;
  /** The project before the edit, with only the media that the part uses. */
  document: Document;
}

export function mediaOn(channel: Channel | null | undefined, project: Project): Media | undefined {
  const input = channel?.input;
  return project.media.find(({ id }) => input?.kind === 'media' && input.id === id);
}

export function removalsBetween(before: Project, after: Project): Removal[] {
  const removals: Removal[] = [];
  const add = (part: Part, media: Media[]) =>
    removals.push({ id: newId(), part, document: { project: { ...before, media }, view: FIRST_VIEW } });
  const isGone = (file: Media) => !after.media.some(({ id }) => id === file.id);
  for (const { name: tab, channels } of before.passes) {
    const files = channels.map((channel) => mediaOn(channel, before));
    if (!findPass(after, tab)) {
      const used = before.media.filter((media) => files.includes(media));
      add({ name: tab, tab }, used);
      continue;
    }
    for (const [channel, file] of files.entries()) {
      if (file && isGone(file)) add({ name: file.name, tab, channel }, [file]);
    }
  }
  for (const buffer of before.buffers ?? []) {
    const file = before.media.find(({ id }) => id === buffer.file);
    if (file && isGone(file)) add({ name: file.name, tab: 'Image', buffer: buffer.name }, [file]);
  }
  // A file whose text is there under a new name has only been renamed. The paths that it includes may differ there.
  const textOf = (code: string) => code.replace(/include\s*["<].*?[">]/g, '');
  const added = after.files?.filter(({ name }) => codeIn(before, name) === undefined) ?? [];
  for (const { name, code } of before.files ?? []) {
    const isKept =
      codeIn(after, name) !== undefined || added.some((file) => textOf(file.code) === textOf(code));
    if (!isKept) add({ name, tab: 'Image', isNamedFile: true }, []);
  }
  return removals;
}
