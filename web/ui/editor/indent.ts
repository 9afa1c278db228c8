// Indentation for languages with braces: as the line before, one more after an opening bracket.
import { indentOnInput, indentService, indentUnit } from '@codemirror/language';
import { EditorState, type Extension } from '@codemirror/state';

export const braceIndentation: Extension = [
  indentUnit.of('    '),
  indentOnInput(),
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*\}$/ }]),
  indentService.of((context, position) => {
    const current = context.lineAt(position, 1);
    if (current.from === 0) return 0;
    let before = context.lineAt(
      context.simulatedBreak === current.from ? current.from : current.from - 1,
      -1,
    );
    while (before.from > 0 && before.text.trim() === '') before = context.lineAt(before.from - 1, -1);
    const opens = /[{(]\s*(\/\/.*)?$/.test(before.text);
    const closes = /^\s*[})]/.test(context.textAfterPos(position, 1));
    return Math.max(0, context.lineIndent(before.from, -1) + context.unit * (Number(opens) - Number(closes)));
  }),
];
