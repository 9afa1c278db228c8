// Tells pasted text from code. A paste cannot wait for a download, so this is apart from the readers.

/** Whether text is meant as a Shadertoy export or a project file, which no shader starts like. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(\[\s*)?\{\s*"/.test(text);
}

export function isShadertoyAddress(text: string): boolean {
  return /^(https?:\/\/)?(www\.)?shadertoy\.com\/(view|embed)\/\w+\S*$/.test(text.trim());
}
