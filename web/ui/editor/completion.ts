// The list of completions and its keys. The list opens by itself, so it must not take a key that the user
// means for the text: Tab accepts, and Enter does only after an arrow key has moved in the list.
import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  completionKeymap,
} from '@codemirror/autocomplete';
import { type Extension, Prec, StateEffect, StateField } from '@codemirror/state';
import { type Command, type KeyBinding, keymap } from '@codemirror/view';

const MOVING_KEYS = ['ArrowDown', 'ArrowUp', 'PageDown', 'PageUp'];

const setChosen = StateEffect.define<boolean>();

/** Whether the user has moved in the list since the last change to the text. */
const hasChosen = StateField.define<boolean>({
  create: () => false,
  update(wasChosen, { effects, docChanged, selection }) {
    for (const effect of effects) if (effect.is(setChosen)) return effect.value;
    return wasChosen && !docChanged && !selection;
  },
});

const acceptChosen: Command = (view) => view.state.field(hasChosen) && acceptCompletion(view);

/** One of CodeMirror's own keys for the list, which also notes whether it was a move. */
function adapted(binding: KeyBinding): KeyBinding {
  if (binding.key === 'Enter') return { key: 'Enter', run: acceptChosen };
  const run: Command = (view) => {
    if (!binding.run?.(view)) return false;
    view.dispatch({ effects: setChosen.of(MOVING_KEYS.includes(binding.key ?? '')) });
    return true;
  };
  return { ...binding, run };
}

export function completion(source: CompletionSource): Extension {
  return [
    autocompletion({ icons: false, defaultKeymap: false, interactionDelay: 0, override: [source] }),
    hasChosen,
    Prec.highest(keymap.of([...completionKeymap.map(adapted), { key: 'Tab', run: acceptCompletion }])),
  ];
}
