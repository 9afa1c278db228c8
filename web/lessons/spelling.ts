// The languages that a student can choose among, and how each spells GLSL's commonest names.

export const COURSE_LANGUAGES = ['glsl', 'wgsl', 'hlsl'] as const;
export type CourseLanguage = (typeof COURSE_LANGUAGES)[number];

export function asCourseLanguage(word: unknown): CourseLanguage | undefined {
  return COURSE_LANGUAGES.find((language) => language === word);
}

/** Of two arguments, the first of which has no brackets. */
const TWO_ARGUMENT_ATAN = /\batan(?=\([^(),]*,)/g;

const SPELLINGS: Record<CourseLanguage, [glsl: RegExp, own: string][]> = {
  glsl: [],
  wgsl: [
    [/\bfloat\b/g, 'f32'],
    [/\bint\b/g, 'i32'],
    [/\buint\b/g, 'u32'],
    [/\bvec([234])\b/g, 'vec$1f'],
    [/\b([iu])vec([234])\b/g, 'vec$2$1'],
    [/\bmat([234])\b/g, 'mat$1x$1f'],
    [TWO_ARGUMENT_ATAN, 'atan2'],
  ],
  hlsl: [
    [/\bvec([234])\b/g, 'float$1'],
    [/\bivec([234])\b/g, 'int$1'],
    [/\buvec([234])\b/g, 'uint$1'],
    [/\bmat([234])\b/g, 'float$1x$1'],
    [/\bmix\b/g, 'lerp'],
    [/\bfract\b/g, 'frac'],
    [TWO_ARGUMENT_ATAN, 'atan2'],
  ],
};

/** Changes names only, so it suits an expression and not a declaration. */
export function respelled(glsl: string, language: CourseLanguage): string {
  let text = glsl;
  for (const [name, own] of SPELLINGS[language]) text = text.replace(name, own);
  return text;
}
