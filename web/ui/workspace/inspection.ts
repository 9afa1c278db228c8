// What the source, the picture and the output panes tell each other from moment to moment. None of it is stored.
import { signal } from '@preact/signals';
import type { Source } from '../../compiler/types';
import type { OutputName } from '../../project/outputs';
import type { Place } from './workspace';

/** The line that the debugger is about to run, and what the lines before it have assigned. */
export interface Stop extends Place {
  values: Map<number, string>;
  /** Whether the run makes a NaN or an infinity anywhere. */
  hasNonFinite: boolean;
  /** The code that was run, which the editor may have changed since. */
  sources: Source[];
}

/** A line to light, and words for the ends of lines. */
export type LineMarks = Pick<Stop, 'tab' | 'line' | 'values'>;

export class Inspection {
  /** The output that is on the screen. While it is the debugger, a click on the picture picks a pixel. */
  readonly output = signal<OutputName | undefined>(undefined);
  /** The source line under the pointer. */
  readonly hovered = signal<Place | undefined>(undefined);
  readonly selection = signal<{ tab: string; from: number; to: number } | undefined>(undefined);
  readonly stop = signal<Stop | undefined>(undefined);
  /** What an analysis says of source lines: by tab, and then by line. */
  readonly marks = signal<Map<string, Map<number, string>> | undefined>(undefined);
  /** A picture to show in place of the shader's. */
  readonly overlay = signal<ImageData | undefined>(undefined);
}
