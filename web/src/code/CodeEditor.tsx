import type { CompletionSource } from "@codemirror/autocomplete";
import { Annotation, Compartment, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, type Ref } from "react";
import { useLanguage } from "../i18n/language";
import { classes } from "../ui/classes";
import styles from "./CodeEditor.module.css";
import { marking, type Faults } from "./faults";
import { behaviourOf, changeBetween, describing, type CodeLanguage } from "./setup";

export interface CodeHandle {
  /** The selected text, or else all of it. */
  chosenText: () => string;
  insert: (text: string) => void;
}

interface CodeEditorProps {
  /** An `expression` is SQL in the place of an input: it wraps, and only Shift-Enter starts a line. */
  language: CodeLanguage;
  value: string;
  /** Without it, the text can only be read. */
  onChange?: (value: string) => void;
  label: string;
  placeholder?: string;
  problem?: string;
  faults?: Faults;
  autoFocus?: boolean;
  complete?: CompletionSource;
  /** For Ctrl-Enter or Cmd-Enter. */
  onRun?: () => void;
  /** Give it a height here, or it grows with its text. */
  className?: string;
  ref?: Ref<CodeHandle>;
}

const fromOutside = Annotation.define<boolean>();
const description = new Compartment();
const marks = new Compartment();

export function CodeEditor(props: CodeEditorProps) {
  const { language, value, label, placeholder, problem, faults, className, ref } = props;
  const isReadOnly = !props.onChange;
  const locale = useLanguage();
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    // In a document CodeMirror adds a <style>, which the security policy refuses. In a shadow root it needs none.
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: "open" });
    const made = new EditorView({
      root,
      parent: root,
      doc: language === "expression" ? latest().value.trimEnd() : latest().value,
      extensions: [
        behaviourOf(language, {
          complete: (context) => latest().complete?.(context) ?? null,
          run: () => latest().onRun?.(),
        }),
        description.of([]),
        marks.of([]),
        EditorView.updateListener.of(({ transactions, state }) => {
          const isTyped = transactions.some((each) => each.docChanged && !each.annotation(fromOutside));
          if (isTyped) latest().onChange?.(state.doc.toString());
        }),
      ],
    });
    view.current = made;
    if (latest().autoFocus) made.focus();
    return () => made.destroy();
  }, [language]);

  useLayoutEffect(() => {
    const described = describing({ label, placeholder, problem, isReadOnly, locale });
    view.current?.dispatch({ effects: description.reconfigure(described) });
  }, [language, label, placeholder, problem, isReadOnly, locale]);

  useLayoutEffect(() => {
    const shown = view.current!.state.doc.toString();
    if (language === "expression" ? shown.trim() === value.trim() : shown === value) return;
    view.current!.dispatch({
      changes: changeBetween(shown, value),
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    });
  }, [language, value]);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: marks.reconfigure(faults ? marking(faults) : []) });
  }, [language, faults]);

  useImperativeHandle(ref, () => handleOf(() => view.current!), []);

  return <div ref={host} className={classes(styles.editor, problem && styles.faulty, className)} />;
}

function handleOf(view: () => EditorView): CodeHandle {
  return {
    chosenText: () => {
      const { state } = view();
      const { from, to } = state.selection.main;
      return state.sliceDoc(from, to).trim() || state.doc.toString();
    },
    insert: (text) => {
      const { state } = view();
      const { from } = state.selection.main;
      const gap = /[^\s.(]/.test(state.sliceDoc(Math.max(from - 1, 0), from)) ? " " : "";
      view().dispatch(state.replaceSelection(gap + text), { scrollIntoView: true });
      view().focus();
    },
  };
}
