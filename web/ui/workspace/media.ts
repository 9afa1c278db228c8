// Puts the user's own pictures, videos and sounds on channels.
import { baseName } from '../../compiler/includes';
import { toBase64 } from '../../project/base64';
import { findPass, setChannel, setChannelMedia } from '../../project/edit';
import { SIZE_LIMIT } from '../../project/format';
import { newId } from '../../project/library';
import { InputError, type PassName, type Project } from '../../project/model';
import { isInFolder, withName } from '../../project/paths';
import { mediaOn } from '../../project/removals';
import { type ChannelUse, channelsOf } from './channels';
import type { Workspace } from './workspace';

export function isMedia({ type }: Blob): boolean {
  return /^(image|video|audio)\//.test(type);
}

function tooLarge(name: string): InputError {
  return new InputError(`With ${name}, the project would pass the limit of 32 MiB.`);
}

/** Gives the project back if it is within the size limit. `name` is what was added to it. */
export function withinLimit(project: Project, name: string): Project {
  if (JSON.stringify(project).length > SIZE_LIMIT) throw tooLarge(name);
  return project;
}

async function videoSide(file: File): Promise<number> {
  const video = document.createElement('video');
  try {
    await new Promise((resolve, reject) => {
      Object.assign(video, { onloadedmetadata: resolve, onerror: reject, src: URL.createObjectURL(file) });
    });
    if (video.videoWidth === 0) throw new Error('it has no picture');
    return Math.max(video.videoWidth, video.videoHeight);
  } finally {
    URL.revokeObjectURL(video.src);
  }
}

/** Decodes the file as the preview will, and gives its longer side in pixels. A sound has none. */
async function decodedSide(file: File): Promise<number> {
  if (file.type.startsWith('video/')) return videoSide(file);
  if (file.type.startsWith('audio/')) {
    await new OfflineAudioContext(1, 1, 44_100).decodeAudioData(await file.arrayBuffer());
    return 0;
  }
  const bitmap = await createImageBitmap(file);
  const side = Math.max(bitmap.width, bitmap.height);
  bitmap.close();
  return side;
}

/** Gives a channel that is not yet set its host's filter, wrap and flip, which a picture put there then keeps. */
export function withUsualChannel(
  workspace: Workspace,
  project: Project,
  tab: PassName,
  index: number,
): Project {
  const { chosen, slot } = channelsOf(workspace, tab)[index] ?? {};
  return !chosen && slot?.usual ? setChannel(project, tab, index, slot.usual) : project;
}

export async function putFileOnChannel(
  workspace: Workspace,
  tab: PassName,
  index: number,
  file: File,
): Promise<void> {
  const { name, type, size } = file;
  if (!isMedia(file)) throw new InputError(`${name} is not an image, a video or an audio file.`);
  if (size > SIZE_LIMIT) throw tooLarge(name);
  const opened = workspace.opened.value;
  const side = await decodedSide(file).catch(() => {
    throw new InputError(`${name} is damaged, or in a format that this browser cannot decode.`);
  });
  const limit = workspace.player.renderer?.backend.maxTextureSize ?? Infinity;
  if (side > limit) throw new InputError(`${name} is over this device’s limit of ${limit} pixels across.`);
  const media = { id: newId(), name, type, base64: toBase64(new Uint8Array(await file.arrayBuffer())) };
  if (opened !== workspace.opened.value || !findPass(workspace.project.value, tab)) {
    throw new InputError(`${name} was not added, because its tab was closed meanwhile.`);
  }
  workspace.edit((project) =>
    withinLimit(setChannelMedia(withUsualChannel(workspace, project, tab, index), tab, index, media), name),
  );
}

const isFree = ({ chosen }: ChannelUse) => !chosen || chosen.input.kind === 'none' || chosen.standInFor;

/** Only a host says what a channel is for. */
function waitsFor(channel: ChannelUse, { type }: File): boolean {
  const { usual, texture } = channel.slot ?? {};
  const suits = !usual || (usual.input.kind === 'beat') === type.startsWith('audio/');
  return Boolean(isFree(channel)) && texture?.dimension === '2d' && suits;
}

/** The name of the texture for which the shader asks for a file of this name. */
function importerOf({ running }: Workspace, { name }: File): string | undefined {
  const { imports = [] } = running.value?.scene.passes[0]?.hosting ?? {};
  return imports.find(([, path]) => baseName(path) === baseName(name))?.[0];
}

/**
 * The channel that asks for the file or has an older version of it, or else one that waits for its kind, or else a
 * free one.
 */
function bestChannel(workspace: Workspace, channels: ChannelUse[], file: File): ChannelUse | undefined {
  const project = workspace.project.value;
  const importer = importerOf(workspace, file);
  if (importer) return channels.find(({ name }) => name === importer);
  return (
    channels.find(({ chosen }) => mediaOn(chosen, project)?.name === file.name) ??
    channels.find((channel) => waitsFor(channel, file)) ??
    channels.find((channel) => isFree(channel) && !channel.slot)
  );
}

export interface Placing {
  /** The channel that the file was dropped on. */
  aimed?: number;
  /** The channels that earlier files of the same drop have taken. This file's is added. */
  taken: number[];
}

/** Finds a channel for a dropped file, puts the file there, and says where that is. */
export async function placeFile(
  workspace: Workspace,
  file: File,
  { aimed, taken }: Placing,
): Promise<string> {
  await workspace.compile();
  const open = workspace.tab.value;
  const tab = open === 'Common' || open === 'Vertex' ? 'Image' : open;
  const usable = channelsOf(workspace, tab).filter(
    ({ slot, isDeclared }) => isDeclared || slot?.texture.dimension === '2d',
  );
  const left = usable.filter(({ index }) => !taken.includes(index));
  const channel =
    aimed === undefined ? bestChannel(workspace, left, file) : left.find(({ index }) => index === aimed);
  if (!channel) {
    let reason = 'no channel is free. Drop it on the one to replace';
    if (aimed !== undefined) reason = 'the shader does not read that channel as a 2D texture';
    if (usable.length === 0) reason = 'the running shader reads no 2D texture';
    throw new InputError(`${file.name} was not added: ${reason}.`);
  }
  await putFileOnChannel(workspace, tab, channel.index, file);
  taken.push(channel.index);
  if (tab !== open) workspace.look({ tab, highlight: undefined });
  const isUnread = workspace.running.value && !channel.slot;
  return `${file.name} is on \`${channel.name}\` of ${tab}${isUnread ? ', which the code does not read yet' : ''}.`;
}

/**
 * The media to put on channels: all the loose files, and of a folder's pictures only as many as the shader waits for,
 * since a folder also holds screenshots.
 */
export async function mediaToPlace(workspace: Workspace, files: File[]): Promise<File[]> {
  const loose = files.filter((file) => !isInFolder(file));
  if (loose.length === files.length) return loose;
  await workspace.compile();
  const waiting = channelsOf(workspace, 'Image').filter(
    (use) => isFree(use) && use.slot?.texture.dimension === '2d',
  );
  const pictures = files.filter((file) => isInFolder(file) && !file.type.startsWith('audio/'));
  pictures.sort((a, b) => (a.name < b.name ? -1 : 1));
  const imported = pictures.filter((file) =>
    waiting.some(({ name }) => name === importerOf(workspace, file)),
  );
  const taken =
    imported.length > 0 ? imported : pictures.slice(0, Math.max(0, waiting.length - loose.length));
  return [...loose, ...taken.map((file) => withName(file, baseName(file.name)))];
}
