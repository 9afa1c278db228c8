// The shader in Direct3D's language.
import { TRANSLATED_BY_NAGA, translatedListing } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'hlsl',
  extension: 'hlsl',
  listing: (request) => translatedListing(request, 'hlsl'),
  caption: () => TRANSLATED_BY_NAGA,
});
