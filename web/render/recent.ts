// A renderer's programs, with a few that it no longer runs, so that an undo or a comment costs no pipeline.
import type { Backend, Program, ProgramSource } from './core/backend';

/** Enough for a few edits of code that every pass shares. */
const SPARE_PROGRAMS = 16;

/** The WGSL starts with the source's opening comment, which changes nothing. */
const withoutComment = (key: string, value: unknown) =>
  key === 'wgsl' ? String(value).replace(/^(\/\/.*\n|\n)*/, '') : value;

export class RecentPrograms {
  /** By all that each was made from, with the last one asked for at the end. */
  readonly #programs = new Map<string, Program>();

  constructor(private readonly backend: Backend) {}

  /** A program holds the uniforms of its last run, so each `user` has its own. */
  async get(user: string, source: ProgramSource): Promise<Program> {
    const key = user + JSON.stringify(source, withoutComment);
    const program = this.#programs.get(key) ?? (await this.backend.createProgram(source));
    this.#programs.delete(key);
    this.#programs.set(key, program);
    return program;
  }

  /** Frees all but the programs in use and the latest `spareCount` of the others. */
  trim(inUse: Program[], spareCount = SPARE_PROGRAMS): void {
    const spare = [...this.#programs].filter(([, program]) => !inUse.includes(program)).reverse();
    for (const [age, [key, program]] of spare.entries()) {
      if (age < spareCount) {
        program.rest?.();
      } else {
        program.destroy();
        this.#programs.delete(key);
      }
    }
  }
}
