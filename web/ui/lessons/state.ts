// The panel of the lesson that the page has open, if any. The page can read this without loading the lessons.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';

export const lessonPanel = signal<JSX.Element | undefined>(undefined);

/** Whether the open step sets a task or a question, for which a phone must show the code. */
export const lessonNeedsCode = signal(false);
