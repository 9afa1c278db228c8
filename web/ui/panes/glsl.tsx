// The optimized shader, written as GLSL again.
import { glslListing, TRANSLATED_BY_NAGA } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'glsl',
  extension: 'glsl',
  listing: glslListing,
  caption: () => TRANSLATED_BY_NAGA,
});
