// Line icons on a 16 by 16 grid.
import type { JSX } from 'preact';

const PATHS = {
  play: 'M4.5 2.8v10.4L13 8z',
  pause: 'M5 3v10M11 3v10',
  restart: 'M3.5 3v10M13 3.2v9.6L6 8z',
  step: 'M12.5 3v10M3 3.2v9.6L10 8z',
  expand: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  sound: 'M2 6v4h2.5L8 13V3L4.5 6zM10.5 5.5a3.5 3.5 0 0 1 0 5M12.5 3.5a6.4 6.4 0 0 1 0 9',
  silence: 'M2 6v4h2.5L8 13V3L4.5 6zM10.5 6.2l3.6 3.6M14.1 6.2l-3.6 3.6',
  camera: 'M1.8 4.5h8.7v7H1.8zM10.5 7l3.7-2v6l-3.7-2',
  microphone: 'M6 3.8a2 2 0 0 1 4 0v3.7a2 2 0 0 1-4 0zM3.5 7.5a4.5 4.5 0 0 0 9 0M8 12v2.2',
  keyboard: 'M1.5 4h13v8h-13zM4.5 6.7h.01M7 6.7h.01M9.5 6.7h.01M12 6.7h.01M5 9.5h6',
  layers: 'M8 2l6 3.3-6 3.3-6-3.3zM2 8.2l6 3.3 6-3.3M2 11l6 3.3 6-3.3',
  wave: 'M2 7v2M5 4.5v7M8 2.5v11M11 5.5v5M14 7v2',
  file: 'M3.5 1.8H9l3.5 3.5v8.9h-9zM9 1.8v3.5h3.5',
  folder: 'M1.8 3.2h4.4l1.5 1.8h6.5v7.8H1.8z',
  pencil: 'M2.8 13.2l.7-3 7.3-7.3 2.3 2.3-7.3 7.3z',
  letter: 'M3.5 13L8 3l4.5 10M5.2 9.5h5.6',
  none: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM4.2 11.8l7.6-7.6',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.2 3.2',
  up: 'M4.5 9.5L8 6l3.5 3.5',
  minus: 'M3 8h10',
  stepOver: 'M2.5 9a5.6 5.6 0 0 1 10.6-1.5M13.5 3.8v4h-4M8 11.2a.9.9 0 1 0 .01 0',
  stepBack: 'M13.5 9A5.6 5.6 0 0 0 2.9 7.5M2.5 3.8v4h4M8 11.2a.9.9 0 1 0 .01 0',
  stepIn: 'M8 2v7M5 6.2l3 3 3-3M8 12.2a.9.9 0 1 0 .01 0',
  stepOut: 'M8 9.3v-7M5 5l3-3 3 3M8 12.2a.9.9 0 1 0 .01 0',
  resume: 'M3 3.5v9L9.5 8zM12.7 6.8a1.2 1.2 0 1 0 .01 0',
  rewind: 'M13 3.5v9L6.5 8zM3.3 6.8a1.2 1.2 0 1 0 .01 0',
  present: 'M1.8 2.8h12.4v8H1.8zM8 10.8v2.7M5 13.5h6',
  layoutWrite: 'M1.8 2.8h12.4v10.4H1.8zM8 2.8v10.4M8 8.4h6.2',
  layoutInspect: 'M1.8 2.8h12.4v10.4H1.8zM6.2 2.8v10.4M1.8 9.8h4.4',
  layoutDebug: 'M1.8 2.8h12.4v10.4H1.8zM8.8 2.8v10.4M8.8 6.2h5.4M5.3 7.3a.7.7 0 1 0 .01 0',
  help: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6.3 6.5a1.7 1.7 0 1 1 2.6 1.4c-.6.4-.9.7-.9 1.3M8 11.3h.01',
  plus: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3.2V2.5h-8v8h.7',
  check: 'M3 8.5l3.2 3.2L13 4.8',
  download: 'M8 2.5v8M4.7 7.3L8 10.6l3.3-3.3M2.8 13.5h10.4',
  trash: 'M2.8 4.3h10.4M6 4.3V2.5h4v1.8M4.2 4.3l.6 9.2h6.4l.6-9.2',
  settings: 'M2 4.5h6M11 4.5h3M2 11.5h3M8 11.5h6M9.5 2.7v3.6M6.5 9.7v3.6',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  error: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6 6l4 4M10 6l-4 4',
  warning: 'M8 2.3L14.3 13.3H1.7zM8 6.7v3M8 11.5h.01',
  info: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.2h.01',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  pressed?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, pressed, onClick }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
