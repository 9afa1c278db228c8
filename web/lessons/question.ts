// A `question` block: a prediction that the student makes before the page shows the answer.
import type { Token, Tokens } from 'marked';
import { InputError } from '../project/model';

const HIDDEN = ['output', 'picture', 'nothing'] as const;

export interface Question {
  prompt: Token[];
  choices: { tokens: Token[]; isRight: boolean }[];
  explanation: Token[];
  /** What would give the answer away. */
  hides: (typeof HIDDEN)[number];
}

function isChoices(token: Token): token is Tokens.List {
  return token.type === 'list' && (token as Tokens.List).items.every(({ task }) => task);
}

export function parseQuestion(tokens: Token[], word = 'output'): Question {
  const hides = HIDDEN.find((each) => each === word);
  if (!hides) throw new InputError(`a question hides the ${HIDDEN.join(', or ')}, and not \`${word}\``);
  const list = tokens.find(isChoices);
  if (!list?.items.some(({ checked }) => checked)) {
    throw new InputError('a question needs choices that start with `- [ ]`, and a right one with `- [x]`');
  }
  const at = tokens.indexOf(list);
  return {
    prompt: tokens.slice(0, at),
    choices: list.items.map((item) => ({ tokens: item.tokens, isRight: item.checked === true })),
    explanation: tokens.slice(at + 1),
    hides,
  };
}
