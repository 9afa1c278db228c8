// Included files that come from a function of the caller's. The compiler cannot wait for one that is async, so it
// stops at a file that it lacks, and is run again once the file is there.
import { namesFor } from './includes';
import type { Source } from './types';

/** Gives a file's text. Where there is no such file it gives nothing, or throws. */
export type Include = (path: string) => string | null | undefined | Promise<string | null | undefined>;

/** Gives a file, or the reason why there is none. */
type Find = (path: string, from: string) => Source | string;

async function answerOf(include: Include, name: string): Promise<Source | string> {
  let text: unknown;
  try {
    text = await include(name);
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
  if (text === undefined || text === null) return 'there is no such file';
  if (typeof text === 'string') return { name, text };
  throw new TypeError(`\`include\` must give a string, and for ${name} it gave something else.`);
}

/** Runs `attempt` until it has asked for no new file. `include` is asked once for each path. */
export async function withIncludes<Result>(
  include: Include | undefined,
  attempt: (find: Find) => Promise<Result>,
): Promise<Result> {
  if (!include) return attempt(() => 'give the option `include`, a function from a path to its text');
  const answers = new Map<string, Source | string>();
  const wanted = new Set<string>();
  const find: Find = (path, from) => {
    let reason = '';
    for (const name of namesFor(path, from)) {
      const answer = answers.get(name);
      if (typeof answer === 'object') return answer;
      if (answer === undefined) {
        wanted.add(name);
        break;
      }
      reason ||= answer;
    }
    return reason;
  };
  let result = await attempt(find);
  while (wanted.size > 0) {
    for (const name of wanted) answers.set(name, await answerOf(include, name));
    wanted.clear();
    result = await attempt(find);
  }
  return result;
}
