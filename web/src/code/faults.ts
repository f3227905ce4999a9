import type { Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** What is wrong on each line, by its number from 1. */
export type Faults = ReadonlyMap<number, string>;

/** The theme shows each message under its line, where it is not part of the text. */
export const marking = (faults: Faults): Extension =>
  EditorView.decorations.compute(["doc"], ({ doc }) => {
    const marks = [...faults]
      .filter(([line]) => line <= doc.lines)
      .map(([line, message]) =>
        Decoration.line({ attributes: { "data-fault": message } }).range(doc.line(line).from),
      );
    return Decoration.set(marks, true);
  });
