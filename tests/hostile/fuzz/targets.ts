// What is fuzzed: for each reader, where its inputs come from and how they are damaged.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import type { Options, Request } from '../../../web/compiler/types';
import { decodeLink } from '../../../web/project/link';
import { InputError } from '../../../web/project/model';
import { encodeLink } from '../../../web/project/sharing';
import { ask, errorsOf, isTrap, request } from '../compiler';
import { type Case, compileOrRefuse } from './faults';
import { mutateText, mutateWords, type Random } from './mutate';

export interface Target {
  seeds(): Promise<Case[]>;
  mutate(text: string, others: string[], random: Random): string;
  /** Says whether the input was accepted, and throws on a fault. */
  run(input: Case, options: Options): Promise<boolean>;
}

const SEED_FOLDERS = [
  'tests/shaders',
  'tests/passes',
  'tests/hosts',
  'crate',
  'web/examples',
  'web/project/fixtures',
];
/** Larger seeds make each try slow, and find no more. */
const LARGEST_SEED = 6000;
const GLSL = /\.(glsl|vert|frag|vs|fs|comp|geom|tesc|tese|task|mesh|rgen|rchit|rahit|rmiss|rint|rcall)$/;

function files(pattern: RegExp): Case[] {
  const folders = process.env.FUZZ_FOLDER ? [process.env.FUZZ_FOLDER] : SEED_FOLDERS;
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => path.join(folder, `${name}`)))
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => ({ name: path.basename(name), text: readFileSync(name, 'utf8') }))
    .filter(({ text }) => text.length > 0 && text.length <= LARGEST_SEED);
}

/** What the compiler makes of the GLSL seeds. */
async function compiled(name: string, write: (request: Request) => Promise<string>): Promise<Case[]> {
  const cases: Case[] = [];
  for (const seed of files(GLSL)) {
    const asked = request(seed.name, seed.text, { target: 'vulkan', opt: 0 });
    if (errorsOf(await ask('summary', asked)).length === 0) cases.push({ name, text: await write(asked) });
  }
  return cases;
}

const source = (seeds: () => Case[]): Target => ({
  seeds: async () => seeds(),
  mutate: mutateText,
  run: compileOrRefuse,
});

/** The binary's words are kept as text, one a line, so that they can be shrunk and saved like the rest. */
const spirvBinary: Target = {
  seeds: () => compiled('words.txt', async (asked) => (await ask('spirv', asked)).join('\n')),
  mutate: (text, _, random) => mutateWords(text.split('\n').map(Number), random).join('\n'),
  async run({ text }, options) {
    const bytes = new Uint8Array(Uint32Array.from(text.split('\n'), Number).buffer);
    const assembly = await ask('disassemble', bytes).catch((error: unknown) => {
      if (isTrap(error)) throw error;
    });
    return assembly !== undefined && compileOrRefuse({ name: 'words.spvasm', text: assembly }, options);
  },
};

/** Damages the JSON inside the link, since damage outside hardly ever gets past the checksum. */
const link: Target = {
  seeds: async () => files(/\.shaderscope\.json$/),
  mutate: mutateText,
  async run({ text }) {
    const opened = await decodeLink(`v1.${deflateSync(text).toString('base64url')}`).catch(
      (error: unknown) => {
        if (!(error instanceof InputError)) throw error;
      },
    );
    if (opened?.kind !== 'document') return false;
    const again = await decodeLink((await encodeLink(opened.document)).fragment);
    if (JSON.stringify(again) !== JSON.stringify(opened)) throw new Error('sharing it again changes it');
    return true;
  },
};

export const TARGETS: Record<string, Target> = {
  preprocessor: source(() => files(GLSL).filter(({ text }) => /^\s*#\s*(define|if)/m.test(text))),
  glsl: source(() => files(GLSL)),
  sksl: source(() => files(/\.(sksl|agsl|fp)$/)),
  wgsl: source(() => files(/\.wgsl$/)),
  hlsl: source(() => files(/\.hlsl$/)),
  'ir-text': {
    seeds: async () => [
      ...files(/\.ir$/),
      ...(await compiled('lowered.ir', async (asked) => (await ask('ir', asked, 0)).text)),
    ],
    mutate: mutateText,
    run: compileOrRefuse,
  },
  'spirv-text': {
    seeds: async () => [
      ...files(/\.spvasm$/),
      ...(await compiled('emitted.spvasm', async (asked) => (await ask('disassembly', asked)).text)),
    ],
    mutate: mutateText,
    run: compileOrRefuse,
  },
  'spirv-binary': spirvBinary,
  link,
};
