// The shader's entry points and bindings, as JSON.
import { checkedSummary } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'reflection',
  extension: 'json',
  async listing(request) {
    const { reflection } = await checkedSummary(request);
    return { text: JSON.stringify(reflection, null, 2), links: [] };
  },
  caption: () => 'How to bind the WGSL.',
});
