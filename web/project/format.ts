// The stored form of a document, which links, project files and the library all hold.
import * as v from 'valibot';
import { version as compilerVersion } from '../../package.json';
import { type Document, DocumentSchema, InputError } from './model';

export const FORMAT_VERSION = 2;
export const SIZE_LIMIT = 32 * 1024 * 1024;
export const TOO_LARGE = 'The project is larger than the limit of 32 MiB.';
export const TOO_NEW = 'This was made by a newer Shaderscope. Reload the page to update it.';

export interface Stored extends Document {
  /** The version of the format. */
  shaderscope: number;
  /** The version that compiled it, for bug reports. */
  compiler: string;
}

export function store({ project, view }: Document): Stored {
  return { shaderscope: FORMAT_VERSION, compiler: compilerVersion, project, view };
}

const VersionedSchema = v.object({ shaderscope: v.number() });

export function isStored(value: unknown): value is { shaderscope: number } {
  return v.is(VersionedSchema, value);
}

/** Version 2 only added fields, but it has other defaults, which would change an old picture. */
function fromVersion1({ project, view }: Document): Document {
  // The schema puts the fields in order, so that a project has the same text each time that it is stored.
  return v.parse(DocumentSchema, { project: { ...project, legacy: true }, view });
}

/** The one way in for every version of the format: a new version adds its migration here. */
export function restore(value: unknown): Document {
  if (isStored(value) && value.shaderscope > FORMAT_VERSION) throw new InputError(TOO_NEW);
  // A short link can hold millions of faults, and listing them all would take gigabytes.
  const result = v.safeParse(DocumentSchema, value, { abortEarly: true });
  if (result.success)
    return isStored(value) && value.shaderscope >= 2 ? result.output : fromVersion1(result.output);
  const [issue] = result.issues;
  throw new InputError(`The project is damaged at ${v.getDotPath(issue) ?? 'its start'}: ${issue.message}`);
}
