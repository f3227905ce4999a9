import { X } from "lucide-react";
import { useId, useState, type ComponentProps, type KeyboardEvent } from "react";
import { useMessages } from "../../i18n/language";
import type { Option } from "../../ui/Form";
import { messages } from "../messages";
import styles from "./parts.module.css";
import { splitTyped, valueIn } from "./values";

export function Suggestions({ id, options }: { id: string; options: Option<string>[] }) {
  return (
    <datalist id={id}>
      {options.map(({ value, label }) => (
        <option key={value} value={value} label={label === value ? undefined : label} />
      ))}
    </datalist>
  );
}

export const plainOptions = (values: Iterable<string>): Option<string>[] =>
  [...new Set(values)].sort().map((value) => ({ value, label: value }));

interface ValuesProps extends Omit<ComponentProps<"input">, "onChange"> {
  values: string[];
  onChange: (values: string[]) => void;
  suggestions?: Option<string>[];
}

/** A list of texts. What is being typed already counts as the last, so a form cannot be sent without it. */
export function ValuesInput({ values, onChange, suggestions = [], ...input }: ValuesProps) {
  const t = useMessages(messages);
  const listId = useId();
  const [text, setText] = useState("");
  const chips = values.slice(0, values.length - valueIn(text).length);
  const change = (kept: string[], typed: string) => {
    setText(typed);
    onChange([...new Set(kept), ...valueIn(typed)]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Backspace" && text === "") change(chips.slice(0, -1), "");
    if (event.key !== "Enter" || text === "") return;
    event.preventDefault();
    change(values, "");
  };
  return (
    <div className={styles.values}>
      {chips.map((value, place) => (
        <span key={place} className={styles.chip}>
          {suggestions.find((each) => each.value === value)?.label ?? value}
          <button
            type="button"
            aria-label={t.removeValue(value)}
            onClick={() => change(chips.toSpliced(place, 1), text)}
          >
            <X />
          </button>
        </span>
      ))}
      <input
        {...input}
        list={listId}
        autoComplete="off"
        value={text}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          const [ended, rest] = splitTyped(event.target.value);
          change([...chips, ...ended], rest);
        }}
      />
      <Suggestions id={listId} options={suggestions} />
    </div>
  );
}
