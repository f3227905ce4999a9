import { useState } from "react";
import { CodeEditor } from "../../code/CodeEditor";
import { completing } from "../../code/completion";
import { sameName } from "../../code/tokens";
import { aggregateFunctions, expressionKeywords, scalarFunctions } from "../../code/words";
import { useMessages } from "../../i18n/language";
import { Labelled } from "../../ui/Form";
import type { FieldTarget, Scope } from "../document/scope";
import { useEditing } from "../editing";
import { messages } from "../messages";
import { shownTarget, targetChoice } from "./choices";
import { SelectPicker } from "./Picker";

interface ExpressionProps {
  label: string;
  value: string;
  onChange: (sql: string) => void;
  problem?: string;
  /** If less than the document's. */
  scope?: Scope;
  isMeasure?: boolean;
  autoFocus?: boolean;
}

export function Expression({ scope: narrower, isMeasure, ...editor }: ExpressionProps) {
  const { scope: whole, functions } = useEditing();
  const scope = narrower ?? whole;
  const complete = completing(() => ({
    tables: scope.sources.map(({ alias, described }) => ({ alias, fields: described?.fields ?? [] })),
    values: isMeasure ? [...scope.computed, ...scope.measures] : scope.computed,
    functions: [...functions, ...(isMeasure ? aggregateFunctions : []), ...scalarFunctions],
    keywords: expressionKeywords,
  }));
  return <CodeEditor language="expression" placeholder={editor.label} complete={complete} {...editor} />;
}

interface FieldSelectProps {
  label: string;
  fields: FieldTarget[];
  value: FieldTarget | undefined;
  onChange: (field: FieldTarget) => void;
}

export function FieldSelect({ label, fields, value, onChange }: FieldSelectProps) {
  const hasJoins = useEditing().scope.sources.length > 1;
  return (
    <SelectPicker
      label={label}
      chosen={value && { ...shownTarget(value), detail: hasJoins ? value.alias : undefined }}
      choices={() => fields.map((field) => targetChoice(field, () => onChange(field)))}
    />
  );
}

interface NameProps {
  label: string;
  value: string;
  taken: string[];
  onRename: (name: string) => void;
}

/** A name changes only once it is whole, since its uses follow it, and half of it may be another's. */
export function NameInput({ label, value, taken, onRename }: NameProps) {
  const t = useMessages(messages);
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? value;
  const isTaken = !sameName(name, value) && taken.some((other) => sameName(other, name));
  const finish = () => {
    if (isTaken) return;
    setTyped(undefined);
    if (name && name !== value) onRename(name);
  };
  return (
    <Labelled label={label} problem={isTaken ? t.nameTaken : undefined}>
      <input
        value={typed ?? value}
        spellCheck={false}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={finish}
        onKeyDown={(event) => event.key === "Enter" && !event.nativeEvent.isComposing && finish()}
      />
    </Labelled>
  );
}
