// A workspace with the real compiler and a real canvas.
import { ask } from '../../compiler/shared';
import { sharedWebGpu } from '../../render/device';
import { Player } from '../../render/player';
import { Workspace } from './workspace';

export function browserWorkspace(): Workspace {
  return new Workspace({
    ask,
    createPlayer: (onStatus) => new Player(document.createElement('canvas'), onStatus),
    // The preview asks for the device again, and reports any failure then.
    warmUpDevice: () => void sharedWebGpu().catch(() => {}),
    sharpScale: devicePixelRatio >= 2 ? 2 : 1,
  });
}
