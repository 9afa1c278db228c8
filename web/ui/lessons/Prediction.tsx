// A step's question. The first choice stands, and then the explanation appears.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Question } from '../../lessons/question';
import { Icon } from '../widgets/Icon';
import { Markdown } from './Markdown';
import type { Reader } from './reader';

export function Prediction({ reader, question }: { reader: Reader; question: Question }): JSX.Element {
  const { prediction } = reader.answer.value;
  const chosen = question.choices[prediction ?? -1];
  const explanation = useRef<HTMLDivElement>(null);
  const isJustMade = useRef(false);
  const predict = (index: number) => {
    isJustMade.current = true;
    reader.note({ prediction: index });
  };
  useLayoutEffect(() => {
    if (isJustMade.current) explanation.current?.scrollIntoView({ block: 'nearest' });
    isJustMade.current = false;
  }, [prediction]);
  return (
    <fieldset class="prediction">
      <legend>Predict</legend>
      <Markdown tokens={question.prompt} />
      {question.choices.map((choice, index) => (
        <button
          key={index}
          type="button"
          class={chosen && choice.isRight ? 'choice right' : 'choice'}
          aria-pressed={choice === chosen}
          aria-disabled={chosen !== undefined}
          onClick={() => chosen ?? predict(index)}
        >
          <span>
            <Markdown tokens={choice.tokens} />
          </span>
          {chosen && choice.isRight && <Icon name="check" />}
        </button>
      ))}
      {chosen && (
        <div class="reason" ref={explanation}>
          <strong>{chosen.isRight ? 'Right.' : 'Not so.'}</strong>
          <Markdown tokens={question.explanation} />
        </div>
      )}
    </fieldset>
  );
}
