// The SPIR-V: shown disassembled, and downloaded as the binary.
import { ask } from '../../compiler/shared';
import { checkedSummary } from '../code/listings';
import { textPane } from '../code/TextOutput';

export const pane = textPane({
  name: 'spirv',
  extension: 'spv',
  async listing(request) {
    await checkedSummary(request);
    return ask('disassembly', request);
  },
  binary: async (request) => (await ask('spirv', request)).slice(),
  hasTargets: true,
});
