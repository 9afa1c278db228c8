// A renderer's programs, with a few that it no longer runs, so that an undo or a comment costs no pipeline.
import type { Backend, Program, ProgramSource } from './core/backend';

/** Enough for a few edits of code that every pass shares. */
const SPARE_PROGRAMS = 16;

/** The WGSL starts with the source's opening comment, which changes nothing. */
const withoutComment = (key: string, value: unknown) =>
  key === 'wgsl' ? String(value).replace(/^(\/\/.*\n|\n)*/, '') : value;

/** A program holds the uniforms of its last run, so each `user` has its own. */
export interface Order {
  user: string;
  source: ProgramSource;
}

const keyOf = ({ user, source }: Order) => user + JSON.stringify(source, withoutComment);

export class RecentPrograms {
  /** By all that each was made from, with the last one asked for at the end. */
  readonly #programs = new Map<string, Program>();
  /** Begun before anyone asked for them. They have never run, so they hold nothing that must be freed. */
  #expected = new Map<string, Promise<Program>>();

  constructor(private readonly backend: Backend) {}

  /** Begins these programs, in place of those expected before. One that fails tells only whoever gets it. */
  async expect(orders: Order[]): Promise<void> {
    const before = this.#expected;
    this.#expected = new Map();
    for (const order of orders) {
      const key = keyOf(order);
      if (!this.#programs.has(key))
        this.#expected.set(key, before.get(key) ?? this.backend.createProgram(order.source));
    }
    await Promise.allSettled(this.#expected.values());
  }

  async get(order: Order): Promise<Program> {
    const key = keyOf(order);
    const begun = this.#expected.get(key);
    this.#expected.delete(key);
    const program = this.#programs.get(key) ?? (await (begun ?? this.backend.createProgram(order.source)));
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
