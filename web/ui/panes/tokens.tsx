// The parser's input.
import { outlineOf } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'tokens',
  extension: 'txt',
  listing: (request) => outlineOf(request, 'tokens'),
  caption: () => 'What the parser reads, with any macros expanded.',
});
