// Gives each source line its tint, and shows in a gutter how many instructions remain of it.
import { RangeSet, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from '@codemirror/view';
import type { LineCost } from '../../compiler/types';
import { tintOf } from '../code/tints';
import { counted } from '../widgets/labels';

class CostMarker extends GutterMarker {
  constructor(private readonly cost: LineCost) {
    super();
  }

  override toDOM(): HTMLElement {
    const { own, inlined } = this.cost;
    const total = own + inlined;
    const ofCalls = inlined > 0 ? `, ${inlined} of them inlined from its calls` : '';
    return Object.assign(document.createElement('span'), {
      textContent: total === 0 ? '∅' : total < 10_000 ? String(total) : `${Math.round(total / 1000)}k`,
      title: total === 0 ? 'Optimized away' : `${counted(total, 'instruction')} in the end${ofCalls}`,
      className: total === 0 ? 'gone' : '',
    });
  }
}

/** `place` is in the text that was compiled, and `line` is where that now is in the editor. */
interface PlacedCost extends LineCost {
  line: number;
}

export const showCosts = StateEffect.define<{ costs: PlacedCost[]; isTinted: boolean }>();

const field = StateField.define<{ markers: RangeSet<GutterMarker>; tints: DecorationSet }>({
  create: () => ({ markers: RangeSet.empty, tints: Decoration.none }),
  update({ markers, tints }, { effects, changes, newDoc }) {
    const shown = effects.find((effect) => effect.is(showCosts))?.value;
    if (!shown) return { markers: markers.map(changes), tints: tints.map(changes) };
    const costs: PlacedCost[] = shown.costs.filter(({ line }: PlacedCost) => line <= newDoc.lines);
    const start = ({ line }: PlacedCost) => newDoc.line(line).from;
    return {
      markers: RangeSet.of(
        costs.map((cost) => new CostMarker(cost).range(start(cost))),
        true,
      ),
      tints: Decoration.set(
        shown.isTinted ? costs.map((cost) => tintOf(cost.place.line).range(start(cost))) : [],
        true,
      ),
    };
  },
  provide: (field) => EditorView.decorations.from(field, ({ tints }) => tints),
});

export const costGutter = [
  field,
  gutter({ class: 'cost-gutter', markers: ({ state }) => state.field(field).markers }),
];
