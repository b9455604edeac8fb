import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { render } from "preact";
import { byLine, type Mark, Marks } from "../parts/marks.js";

export const setMarks = StateEffect.define<Mark[]>();

/** Shows each mark under its line, and keeps it there while the text is edited. */
export const marksField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, state, changes }) {
    const effect = effects.find((one): one is StateEffect<Mark[]> => one.is(setMarks));
    return effect ? decorate(state, effect.value) : decorations.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function decorate({ doc }: EditorState, marks: Mark[]): DecorationSet {
  const ranges = [...byLine(marks)].flatMap(([number, here]) => {
    if (number < 1 || number > doc.lines) return [];
    const { from, to } = doc.line(number);
    return [
      Decoration.line({ class: `marked ${here[0]?.tone}` }).range(from),
      Decoration.widget({ widget: new MarksWidget(here), block: true, side: 1 }).range(to),
    ];
  });
  return Decoration.set(ranges, true);
}

class MarksWidget extends WidgetType {
  constructor(private readonly marks: Mark[]) {
    super();
  }

  toDOM(): HTMLElement {
    const holder = document.createElement("div");
    render(<Marks of={this.marks} />, holder);
    return holder;
  }
}
