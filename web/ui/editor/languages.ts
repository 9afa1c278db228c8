// Highlighting. A language is a list of patterns; the first that matches gives a token its kind.
import { StreamLanguage, type StreamParser } from '@codemirror/language';
import type { Language } from '../../compiler/types';
import type { OutputName } from '../../project/model';

type Rule = [pattern: RegExp, token: string];

const words = (list: string) => new RegExp(`^(?:${list.trim().replace(/\s+/g, '|')})\\b`);

const NUMBER: Rule = [/^(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:lf|ul|[fuilh])?/i, 'number'];
const STRING: Rule = [/^"(?:[^"\\]|\\.)*"?/, 'string'];
const BOOLEAN: Rule = [words('true false'), 'number'];
const CALL: Rule = [/^[a-z_]\w*(?=\s*\()/i, 'variableName.function'];
const NAME: Rule = [/^[a-z_]\w*/i, 'variableName'];
const OPERATOR: Rule = [/^[-+*/%=<>!&|^~?:]/, 'operator'];
const CONTROL = 'if else for while do switch case default break continue return discard struct const';
const GLSL_TYPES = String.raw`void bool u?int(?:64_t)? u?short float half double (?:[biud]|[iu]64)?vec[234] d?mat[234](?:x[234])?
  (?:float|half|u?int|u?short|bool)[234](?:x[234])? [iu]?(?:sampler|image|texture)(?:[123]D|Cube|Buffer)\w*`;

/** GLSL and SkSL, and near enough MSL and HLSL. */
const C_LIKE: Rule[] = [
  [/^\/\/.*/, 'comment'],
  [/^#\s*\w+/, 'meta'],
  [
    words(`${CONTROL} in out inout uniform buffer shared attribute varying layout precision highp mediump lowp flat smooth
    noperspective centroid invariant precise readonly writeonly coherent restrict inline noinline using static`),
    'keyword',
  ],
  [words(`${GLSL_TYPES} shader colorFilter blender`), 'typeName'],
  [/^(?:gl_|sk_|i(?=[A-Z]))\w+/, 'variableName.standard'],
  BOOLEAN,
  NUMBER,
  STRING,
  CALL,
  NAME,
  OPERATOR,
];

const WGSL: Rule[] = [
  [/^\/\/.*/, 'comment'],
  [/^@\w+/, 'meta'],
  [words(`${CONTROL} fn let var loop continuing alias override enable diagnostic`), 'keyword'],
  [
    words(
      String.raw`bool [fiu]32 f16 vec[234][fiuh]? mat[234]x[234][fh]? array atomic ptr sampler\w* texture_\w+`,
    ),
    'typeName',
  ],
  BOOLEAN,
  NUMBER,
  CALL,
  NAME,
  OPERATOR,
];

const SPIRV: Rule[] = [
  [/^;.*/, 'comment'],
  [/^%[\w.]+/, 'variableName.standard'],
  [/^OpType\w+/, 'typeName'],
  [/^Op(?:Function|FunctionEnd|Label|Branch\w*|\w+Merge|Switch|Return\w*|Kill|Phi)\b/, 'keyword'],
  [/^Op[A-Z]\w*/, 'variableName.function'],
  NUMBER,
  STRING,
  NAME,
  OPERATOR,
];

const IR: Rule[] = [
  [/^[;⋯].*/, 'comment'],
  [/^%[\w.']+/, 'variableName.standard'],
  [/^@[\w.']+/, 'meta'],
  [words(`${CONTROL} fn block loop exit repeat unreachable entry global`), 'keyword'],
  [words(`${GLSL_TYPES} ptr`), 'typeName'],
  BOOLEAN,
  NUMBER,
  STRING,
  [/^[a-z_]\w*(?=:)/i, 'variableName'],
  [/^[a-z_]\w*/, 'variableName.function'],
  NAME,
  OPERATOR,
];

function define(rules: Rule[], lineComment: string): StreamLanguage<unknown> {
  const parser: StreamParser<{ isInComment: boolean }> = {
    startState: () => ({ isInComment: false }),
    languageData: { commentTokens: { line: lineComment } },
    token(stream, state) {
      if (stream.eatSpace()) return null;
      if (state.isInComment || (lineComment === '//' && stream.match('/*'))) {
        state.isInComment = !stream.match(/^.*?\*\//);
        if (state.isInComment) stream.skipToEnd();
        return 'comment';
      }
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  };
  return StreamLanguage.define(parser);
}

const cLike = define(C_LIKE, '//');
const OTHERS: Partial<Record<Language | OutputName, StreamLanguage<unknown>>> = {
  wgsl: define(WGSL, '//'),
  spirv: define(SPIRV, ';'),
  ir: define(IR, ';'),
};

export function highlighterFor(language: Language | OutputName | undefined): StreamLanguage<unknown> {
  return (language && OTHERS[language]) ?? cLike;
}
