// The link to a step: `#course=shaders&lesson=noise&step=2&in=wgsl`. Only the course is needed.
import { asCourseLanguage, type CourseLanguage } from './spelling';

export interface StepLink {
  /** A course's id. */
  course: string;
  lesson?: string;
  /** From 1. */
  step?: number;
  language?: CourseLanguage;
}

/** The fragment starts with its `#`. */
export function decodeStepLink(fragment: string): StepLink {
  const parts = new URLSearchParams(fragment.slice(1));
  return {
    course: parts.get('course') ?? '',
    lesson: parts.get('lesson') ?? undefined,
    step: parts.has('step') ? Number(parts.get('step')) : undefined,
    language: asCourseLanguage(parts.get('in')),
  };
}

export function encodeStepLink({ course, lesson, step, language }: StepLink): string {
  const parts = new URLSearchParams({ course });
  if (lesson) parts.set('lesson', lesson);
  if (step) parts.set('step', String(step));
  if (language) parts.set('in', language);
  return `#${parts}`;
}
