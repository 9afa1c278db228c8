// A pinned version of the source. It shares all else with the project, so that only the source differs.
import { findPass } from './edit';
import type { Project } from './model';

export function pin(project: Project): Project {
  const { passes, files, language, stage, host } = project;
  return { ...project, pinned: { passes, files, language, stage, host } };
}

export function unpin({ pinned: _, ...project }: Project): Project {
  return project;
}

/** The project as it would be with the pinned source. */
export function pinnedVersion(project: Project): Project | undefined {
  if (!project.pinned) return undefined;
  const { files, language, stage, host } = project.pinned;
  const passes = project.pinned.passes.map((pass) => ({
    ...(findPass(project, pass.name) ?? pass),
    code: pass.code,
  }));
  return { ...unpin(project), passes, files, language, stage, host };
}
