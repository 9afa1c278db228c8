// Changing how a project runs: its draws, kernels and storage buffers.
import { toBase64 } from './base64';
import { dropUnusedMedia, withPass } from './edit';
import { SIZE_LIMIT } from './format';
import { newId } from './library';
import {
  type BufferSettings,
  type Drawing,
  InputError,
  type KernelSettings,
  type Media,
  type PassName,
  type Project,
} from './model';

export function setDrawing(project: Project, tab: PassName, change: Drawing): Project {
  return withPass(project, tab, (pass) => ({ ...pass, drawing: { ...pass.drawing, ...change } }));
}

function withSettings<T extends { name: string }>(list: T[] = [], name: string, change: Partial<T>): T[] {
  if (!list.some((each) => each.name === name)) return [...list, { name, ...change } as T];
  return list.map((each) => (each.name === name ? { ...each, ...change } : each));
}

/** A kernel that is given a schedule no longer counts as the one that fills a buffer. */
export function setKernel(
  project: Project,
  tab: PassName,
  name: string,
  change: Partial<KernelSettings>,
): Project {
  const buffers = project.buffers?.map((buffer) =>
    change.runs && buffer.kernel === name ? { ...buffer, start: undefined, kernel: undefined } : buffer,
  );
  return withPass({ ...project, buffers }, tab, (pass) => ({
    ...pass,
    kernels: withSettings(pass.kernels, name, change),
  }));
}

export function setKernelOrder(project: Project, tab: PassName, names: string[]): Project {
  return withPass(project, tab, (pass) => ({
    ...pass,
    kernels: names.map((name) => pass.kernels?.find((kernel) => kernel.name === name) ?? { name }),
  }));
}

export function setBuffer(project: Project, name: string, change: Partial<BufferSettings>): Project {
  return dropUnusedMedia({ ...project, buffers: withSettings(project.buffers, name, change) });
}

/** Both buffers first leave any pair that they were in. */
export function setSwap(project: Project, name: string, other: string | undefined): Project {
  const isInvolved = (each: string | undefined) => each === name || each === other;
  const buffers = project.buffers?.map((buffer) =>
    isInvolved(buffer.name) || isInvolved(buffer.swapsWith) ? { ...buffer, swapsWith: undefined } : buffer,
  );
  return setBuffer({ ...project, buffers }, name, { swapsWith: other });
}

/** Without a value, the override goes back to its default. */
export function setOverride(project: Project, name: string, value: number | undefined): Project {
  const { [name]: _, ...others } = project.overrides ?? {};
  return { ...project, overrides: value === undefined ? others : { ...others, [name]: value } };
}

/** A file of any kind, for a buffer to start from. */
export async function dataFrom(file: File, project: Project): Promise<Media> {
  if ((file.size * 4) / 3 > SIZE_LIMIT - JSON.stringify(project).length) {
    throw new InputError(`With ${file.name}, the project would pass the limit of 32 MiB.`);
  }
  const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
  return { id: newId(), name: file.name, type: file.type, base64 };
}
