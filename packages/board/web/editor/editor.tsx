import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, StateEffect } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic } from "../../src/wire.js";
import type { Mark } from "../parts/marks.js";
import { codePoint, INVISIBLE } from "../parts/text.js";
import { marksField, setMarks } from "./annotations.js";
import { languageOf } from "./languages.js";

interface Props {
  path: string;
  text: string;
  readOnly: boolean;
  /** Null leaves the marks on their lines, for while line numbers are not the saved file's. */
  marks: Mark[] | null;
  diagnostics: Diagnostic[];
  /** The line to bring into view. */
  line?: number;
  onChange(text: string): void;
}

const undoing = new Compartment();

export function Editor(props: Props): VNode {
  const { path, text, readOnly, marks, diagnostics, line } = props;
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      const isOurs = transactions.every((one) => one.isUserEvent("replace"));
      if (docChanged && !isOurs) latest.current.onChange(state.doc.toString());
    });
    const parent = holder.current as HTMLElement;
    const view = new EditorView({
      parent,
      doc: text,
      extensions: [basics(path, readOnly), listener],
    });
    editor.current = view;
    void languageOf(path).then((language) =>
      view.dispatch({ effects: StateEffect.appendConfig.of(language) }),
    );
    return () => view.destroy();
  }, [path, readOnly]);

  const whenChanged = (inputs: unknown[], act: (view: EditorView) => void): void =>
    useLayoutEffect(() => act(editor.current as EditorView), [path, readOnly, ...inputs]);

  whenChanged([text], (view) => {
    const { doc, selection } = view.state;
    if (doc.toString() === text) return;
    const anchor = Math.min(selection.main.head, text.length);
    view.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor },
      userEvent: "replace",
      effects: undoing.reconfigure([]),
    });
    // Undoing this would bring old text back as an edit of the new, and a save would overwrite that.
    view.dispatch({ effects: undoing.reconfigure(history()) });
  });
  whenChanged([JSON.stringify(marks), marks && text], (view) => {
    if (marks) view.dispatch({ effects: setMarks.of(marks) });
  });
  whenChanged([diagnostics], (view) => {
    const here = diagnostics.filter(({ file }) => file === path);
    const underlined = here.map(({ line, column, severity, message, remedy }) => {
      const { from, to } = lineAt(view, line);
      return {
        from: Math.min(from + column - 1, to),
        to,
        severity,
        message: `${message} ${remedy}`,
      };
    });
    view.dispatch(setDiagnostics(view.state, underlined));
  });
  whenChanged([line], (view) => {
    if (!line) return;
    const anchor = lineAt(view, line).from;
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
  });

  return <div class="editor" ref={holder} />;
}

function lineAt({ state: { doc } }: EditorView, number: number): { from: number; to: number } {
  return doc.line(Math.max(1, Math.min(Math.trunc(number), doc.lines)));
}

function basics(path: string, readOnly: boolean): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    undoing.of(history()),
    marksField,
    // Tab is left alone, so that the keyboard can leave the editor.
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    highlightSpecialChars({ specialChars: INVISIBLE, render: invisible }),
    // A file with mixed line endings keeps them, and shows each CR.
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
    EditorState.readOnly.of(readOnly),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": `Text of ${path}`, tabindex: "0" }),
    EditorView.cspNonce.of(document.querySelector<HTMLElement>("[name=style-nonce]")?.nonce ?? ""),
  ];
}

function invisible(code: number): HTMLElement {
  const textContent = codePoint(String.fromCodePoint(code));
  return Object.assign(document.createElement("span"), { className: "invisible", textContent });
}
