// The WGSL that the preview runs on WebGPU.
import { ask } from '../../compiler/shared';
import { checkedSummary } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'wgsl',
  extension: 'wgsl',
  async listing(request) {
    await checkedSummary(request);
    return ask('linkedWgsl', request);
  },
  caption({ reflection }) {
    const entries = reflection?.entryPoints.map(({ stage, name }) => `\`@${stage} fn ${name}\``) ?? [];
    return entries.length > 0 ? `The code that runs, from ${entries.join(' and ')}.` : '';
  },
});
