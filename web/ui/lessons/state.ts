// The lesson that is open, if any. It is apart from the rest so that the page can know without loading that.
import { signal } from '@preact/signals';
import type { Lesson } from '../../lessons/format';

export const openLesson = signal<{ lesson: Lesson; step: number } | undefined>(undefined);
