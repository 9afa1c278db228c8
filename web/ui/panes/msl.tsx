// The shader in Metal's language.
import { TRANSLATED_BY_NAGA, translatedListing } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'msl',
  extension: 'metal',
  listing: (request) => translatedListing(request, 'msl'),
  caption: () => TRANSLATED_BY_NAGA,
});
