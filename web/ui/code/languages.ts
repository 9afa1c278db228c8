// The languages, for highlighting. Each is a list of patterns; the first that matches gives a token its kind.
import type { Language } from '../../compiler/types';
import type { OutputName } from '../../project/outputs';

type Rule = [pattern: RegExp, token: string];

export interface Syntax {
  /** Sticky patterns, for all but comments. */
  rules: Rule[];
  lineComment: string;
  /** Finds the comments, and the strings, inside which none starts. */
  comments: RegExp;
  hasBlockComments: boolean;
}

const words = (list: string) => new RegExp(`(?:${list.trim().replace(/\s+/g, '|')})\\b`, 'y');

const NUMBER: Rule = [/(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:lf|ul|[fuilh])?/iy, 'number'];
const STRING: Rule = [/"(?:[^"\\]|\\.)*"?/y, 'string'];
const BOOLEAN: Rule = [words('true false'), 'number'];
const CALL: Rule = [/[a-z_]\w*(?=\s*\()/iy, 'function'];
const NAME: Rule = [/[a-z_]\w*/iy, 'name'];
const OPERATOR: Rule = [/[-+*/%=<>!&|^~?:]/y, 'operator'];
const CONTROL = 'if else for while do switch case default break continue return discard struct const';
const GLSL_TYPES = String.raw`void bool u?int(?:64_t)? u?short float half double (?:[biud]|[iu]64)?vec[234] d?mat[234](?:x[234])?
  (?:float|half|u?int|u?short|bool)[234](?:x[234])? [iu]?(?:sampler|image|texture)(?:[123]D|Cube|Buffer)\w*`;

/** GLSL and SkSL, and near enough MSL. */
const C_LIKE: Rule[] = [
  [/#\s*\w+/y, 'meta'],
  [
    words(`${CONTROL} in out inout uniform buffer shared attribute varying layout precision highp mediump lowp flat smooth
    noperspective centroid invariant precise readonly writeonly coherent restrict inline noinline using static`),
    'keyword',
  ],
  [words(`${GLSL_TYPES} shader colorFilter blender`), 'type'],
  [/(?:gl_|sk_|i(?=[A-Z]))\w+/y, 'input'],
  BOOLEAN,
  NUMBER,
  STRING,
  CALL,
  NAME,
  OPERATOR,
];

const HLSL: Rule[] = [
  [/#\s*\w+/y, 'meta'],
  [
    words(
      `${CONTROL} in out inout uniform static groupshared cbuffer tbuffer register packoffset class interface enum namespace
      using template typename typedef this sizeof inline precise row_major column_major nointerpolation noperspective centroid`,
    ),
    'keyword',
  ],
  [
    words(String.raw`void vector matrix sampler (?:bool|half|fixed|double|(?:min16)?(?:u?int|float)(?:\d\d_t)?)(?:[1-4](?:x[1-4])?)?
  (?:RW)?(?:Texture|[Ss]ampler)(?:[123]D|Cube|CUBE|State|Comparison)\w* (?:RW|Append|Consume)?(?:Structured|ByteAddress|Constant)?Buffer`),
    'type',
  ],
  [/SV_\w+/iy, 'input'],
  BOOLEAN,
  NUMBER,
  STRING,
  CALL,
  NAME,
  OPERATOR,
];

const WGSL: Rule[] = [
  [/@\w+/y, 'meta'],
  [words(`${CONTROL} fn let var loop continuing alias override enable diagnostic`), 'keyword'],
  [
    words(
      String.raw`bool [fiu]32 f16 vec[234][fiuh]? mat[234]x[234][fh]? array atomic ptr sampler\w* texture_\w+`,
    ),
    'type',
  ],
  BOOLEAN,
  NUMBER,
  CALL,
  NAME,
  OPERATOR,
];

const SPIRV: Rule[] = [
  [/%[\w.]+/y, 'input'],
  [/OpType\w+/y, 'type'],
  [/Op(?:Function|FunctionEnd|Label|Branch\w*|\w+Merge|Switch|Return\w*|Kill|Phi)\b/y, 'keyword'],
  [/Op[A-Z]\w*/y, 'function'],
  NUMBER,
  STRING,
  NAME,
  OPERATOR,
];

const IR: Rule[] = [
  [/%[\w.']+/y, 'input'],
  [/@[\w.']+/y, 'meta'],
  [words(`${CONTROL} fn block loop exit repeat unreachable entry global`), 'keyword'],
  [words(`${GLSL_TYPES} ptr`), 'type'],
  BOOLEAN,
  NUMBER,
  STRING,
  [/[a-z_]\w*(?=:)/iy, 'name'],
  [/[a-z_]\w*/y, 'function'],
  NAME,
  OPERATOR,
];

const SLASHES = { lineComment: '//', comments: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, hasBlockComments: true };
const SEMICOLONS = { lineComment: ';', comments: /[;⋯].*|"(?:[^"\\\n]|\\.)*"/g, hasBlockComments: false };

const cLike: Syntax = { rules: C_LIKE, ...SLASHES };
const OTHERS: Partial<Record<Language | OutputName, Syntax>> = {
  hlsl: { rules: HLSL, ...SLASHES },
  wgsl: { rules: WGSL, ...SLASHES },
  spirv: { rules: SPIRV, ...SEMICOLONS },
  ir: { rules: IR, ...SEMICOLONS },
};

export function syntaxOf(language: Language | OutputName | undefined): Syntax {
  return (language && OTHERS[language]) ?? cLike;
}

/** A listing leaves its inputs and ids plain. They are half its tokens, and each coloured one takes time to draw. */
export function forListings(syntax: Syntax): Syntax {
  const rules = syntax.rules.map(([pattern, token]): Rule => [pattern, token === 'input' ? 'name' : token]);
  return { ...syntax, rules };
}
