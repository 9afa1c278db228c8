// The preprocessor's output.
import { outlineOf } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'tokens',
  extension: 'txt',
  listing: (request) => outlineOf(request, 'tokens'),
  caption: () => 'What the parser reads, once the preprocessor has expanded every macro.',
});
