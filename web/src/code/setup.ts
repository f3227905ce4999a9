import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect } from "@codemirror/lang-sql";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching } from "@codemirror/language";
import { EditorState, type ChangeSpec, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder as placeholderOf } from "@codemirror/view";
import { defineMessages, type Language } from "../i18n/language";
import { theme } from "./theme";
import { typingOverSelection } from "./typing";
import { keywords, typeNames } from "./words";

export type CodeLanguage = "sql" | "expression" | "yaml";

const duckDb = SQLDialect.define({
  keywords: keywords.join(" "),
  types: typeNames.join(" "),
  doubleDollarQuotedStrings: true,
  operatorChars: "+-*/<>=~!@%^&|",
});

const ownOf: Record<CodeLanguage, Extension> = {
  sql: [duckDb.language, lineNumbers()],
  expression: [duckDb.language, keymap.of([{ key: "Enter", run: () => true }])],
  yaml: [yaml(), lineNumbers()],
};

/** Tab never indents, so it always leads out, unless it accepts a completion. */
export function behaviourOf(
  language: CodeLanguage,
  { complete, run }: { complete: CompletionSource; run: () => void },
): Extension {
  return [
    keymap.of([
      { key: "Mod-Enter", run: (view) => (closeCompletion(view), run(), true) },
      { key: "Tab", run: acceptCompletion },
    ]),
    ownOf[language],
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    history(),
    bracketMatching(),
    closeBrackets(),
    typingOverSelection,
    autocompletion({ override: [complete], icons: false }),
    EditorView.lineWrapping,
    theme,
  ];
}

const phrases = defineMessages(
  { Completions: "Completions", "Control character": "Control character" },
  { Completions: "补全建议", "Control character": "控制字符" },
);

interface Description {
  label: string;
  placeholder?: string;
  problem?: string;
  isReadOnly: boolean;
  locale: Language;
}

/** An id cannot be referred to across a shadow root, so the label and the problem are given as text. */
export function describing({ label, placeholder, problem, isReadOnly, locale }: Description): Extension {
  return [
    EditorView.contentAttributes.of({
      "aria-label": label,
      tabindex: "0",
      ...(problem && { "aria-invalid": "true", "aria-description": problem }),
    }),
    EditorState.readOnly.of(isReadOnly),
    EditorState.phrases.of(phrases[locale]),
    placeholder ? placeholderOf(placeholder) : [],
  ];
}

/** Leaves alone what both texts start and end with, so that the cursor and the scrolling stay. */
export function changeBetween(old: string, next: string): ChangeSpec {
  const most = Math.min(old.length, next.length);
  let start = 0;
  while (start < most && old[start] === next[start]) start++;
  let end = 0;
  while (end < most - start && old.at(-1 - end) === next.at(-1 - end)) end++;
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}
