// The parser's output.
import { outlineOf } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'syntax',
  extension: 'txt',
  listing: (request) => outlineOf(request, 'syntax'),
  caption: () => 'What the parser made of the tokens, before any name has a meaning.',
});
