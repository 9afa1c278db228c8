// A diagnostic in words.
import type { JSX } from 'preact';
import type { Diagnostic, Fix } from '../../compiler/types';
import { Prose } from './Prose';

export function fixLabel({ location, replacement }: Fix): string {
  if (replacement === '') return 'Remove it';
  return `${location.start.offset === location.end.offset ? 'Insert' : 'Change to'} ${replacement}`;
}

export function Explanation({ diagnostic }: { diagnostic: Diagnostic }): JSX.Element {
  const { message, location, labels, notes, help } = diagnostic;
  const located = labels.map(({ text, location: { file, start } }) => {
    const isNear = file === location?.file && start.line === location.start.line;
    return `${isNear ? `column ${start.column}` : `${file}, line ${start.line}`}: ${text}`;
  });
  const details = [...located, ...notes, ...(help ? [`help: ${help}`] : [])];
  return (
    <span class="explanation">
      <span>
        <Prose text={message} />
      </span>
      {details.map((text) => (
        <small key={text}>
          <Prose text={text} />
        </small>
      ))}
    </span>
  );
}
