// From a channel's input to its feed.
import type { Input, Media } from '../../project/model';
import { audioFileFeed, beatFeed, microphoneFeed } from './audio';
import { builtInFeed } from './built-in';
import type { Feed } from './feed';
import { imageFeed } from './image';
import { terminalFeed } from './terminal';
import { mediaBlob, type Upload } from './upload';
import { cameraFeed, videoFeed } from './video';

export type Medium = Exclude<Input, { kind: 'none' | 'pass' | 'keyboard' }>;

function openFile(upload: Upload, media: Media | undefined): Promise<Feed> {
  if (!media) throw new Error('it is not in this link');
  if (media.type.startsWith('audio/')) return audioFileFeed(upload.backend, mediaBlob(media));
  return media.type.startsWith('video/') ? videoFeed(upload, mediaBlob(media)) : imageFeed(upload, media);
}

function open(upload: Upload, input: Medium, media: Media | undefined): Feed | Promise<Feed> {
  switch (input.kind) {
    case 'texture':
      return builtInFeed(upload, input.texture);
    case 'beat':
      return beatFeed(upload.backend);
    case 'terminal':
      return terminalFeed(upload);
    case 'camera':
      return cameraFeed(upload);
    case 'microphone':
      return microphoneFeed(upload.backend);
    case 'media':
      return openFile(upload, media);
  }
}

/** Where the medium cannot be had, gives a stand-in and says why. */
export async function openFeed(
  upload: Upload,
  input: Medium,
  all: Media[],
): Promise<Feed & { problem?: string }> {
  const media = all.find(({ id }) => input.kind === 'media' && id === input.id);
  try {
    return await open(upload, input, media);
  } catch (error) {
    const name = media?.name ?? (input.kind === 'media' ? 'A media file' : `The ${input.kind}`);
    const standIn = input.kind === 'microphone' ? beatFeed(upload.backend) : builtInFeed(upload, 'grid');
    return { ...standIn, problem: `${name} has a stand-in: ${(error as Error).message}` };
  }
}
