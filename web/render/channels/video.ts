// Moving pictures as a channel: a video file, or the camera.
import type { Texture } from '../core/backend';
import type { Feed } from './feed';
import { textureFor, type Upload } from './upload';

/** How far a video may run from the shader's clock before it is moved, in seconds. */
const DRIFT = 0.3;
/** Scenes load one after another, so a video that never answers must not be waited for without end. */
const PATIENCE_MS = 10_000;
const FRAME_WAIT_MS = 250;

function eventOf(video: HTMLVideoElement, type: 'loadeddata' | 'seeked'): Promise<void> {
  const over = new AbortController();
  const { signal } = over;
  return new Promise<void>((resolve, reject) => {
    video.addEventListener(type, () => resolve(), { signal });
    video.addEventListener('error', () => reject(new Error('this browser cannot play it')), { signal });
    // A tab in the background loads no video and has no frames, so the time counts from the next frame.
    requestAnimationFrame(() => {
      setTimeout(() => reject(new Error('this browser gave no frame of the video')), PATIENCE_MS);
    });
  }).finally(() => over.abort());
}

/** Chromium can say `seeked` before it has the new frame. A seek within one frame may bring none, so the wait ends. */
async function seekTo(video: HTMLVideoElement, time: number): Promise<void> {
  const presented = new Promise((resolve) => video.requestVideoFrameCallback?.(resolve));
  video.currentTime = time;
  await eventOf(video, 'seeked');
  await Promise.race([presented, new Promise((resolve) => setTimeout(resolve, FRAME_WAIT_MS))]);
}

/** A pause that comes before the video has started rejects the promise, and is no fault. */
function play(video: HTMLVideoElement): void {
  video.play().catch(() => {});
}

/** Copies a video's current frame to a texture. */
class FrameCopier {
  /** Once a frame could not be copied directly, each is drawn here first. */
  #detour?: OffscreenCanvasRenderingContext2D;

  constructor(
    private readonly video: HTMLVideoElement,
    private readonly texture: Texture,
    private readonly upload: Upload,
  ) {}

  copy(): void {
    const { video, texture } = this;
    if (video.readyState < video.HAVE_CURRENT_DATA) return;
    if (!this.#detour && this.#copyDirectly()) return;
    const { width, height } = texture.shape;
    this.#detour ??= new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
    this.#detour.clearRect(0, 0, width, height);
    this.#detour.drawImage(video, 0, 0, width, height);
    texture.writePicture(this.#detour.canvas, this.upload);
  }

  #copyDirectly(): boolean {
    const { video, texture } = this;
    // A phone's camera changes its size when the phone is turned.
    if (video.videoWidth !== texture.shape.width || video.videoHeight !== texture.shape.height) return false;
    try {
      texture.writePicture(video, this.upload);
      return true;
    } catch (error) {
      // Firefox's WebGPU takes no video element.
      if (error instanceof TypeError) return false;
      throw error;
    }
  }
}

interface OpenVideo {
  video: HTMLVideoElement;
  texture: Texture;
  /** Brings the texture up to the video, and gives the video's time. */
  show(): number;
  close(): void;
}

/** Opens a video and starts it. `release` frees the source, on a failure or when the video is closed. */
async function openVideo(
  upload: Upload,
  source: { src: string } | { srcObject: MediaStream },
  release: () => void,
): Promise<OpenVideo> {
  const video = document.createElement('video');
  Object.assign(video, { muted: true, loop: true, playsInline: true }, source);
  const close = () => {
    video.pause();
    release();
  };
  try {
    // iOS loads no more than a video's metadata until it is played.
    play(video);
    await eventOf(video, 'loadeddata');
    if (video.videoWidth === 0) throw new Error('it has no picture');
    const texture = textureFor(upload, { width: video.videoWidth, height: video.videoHeight });
    const frames = new FrameCopier(video, texture, upload);
    const show = () => {
      frames.copy();
      return video.currentTime;
    };
    return { video, texture, show, close };
  } catch (error) {
    close();
    throw error;
  }
}

export async function videoFeed(upload: Upload, file: Blob): Promise<Feed> {
  const src = URL.createObjectURL(file);
  const { video, texture, show, close } = await openVideo(upload, { src }, () => URL.revokeObjectURL(src));
  video.pause();
  const ownTime = (time: number) => Math.max(0, time) % video.duration;
  return {
    texture,
    update(time, isPlaying) {
      if (!video.seeking && Math.abs(video.currentTime - ownTime(time)) > DRIFT)
        video.currentTime = ownTime(time);
      if (isPlaying && video.paused) play(video);
      return show();
    },
    seek(time) {
      video.pause();
      return seekTo(video, ownTime(time));
    },
    rest: () => video.pause(),
    close,
  };
}

export async function cameraFeed(upload: Upload): Promise<Feed> {
  const srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
  const { texture, show, close } = await openVideo(upload, { srcObject }, () => {
    for (const track of srcObject.getTracks()) track.stop();
  });
  return { texture, update: show, close };
}
