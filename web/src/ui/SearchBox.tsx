import type { ComponentProps } from "react";

interface SearchBoxProps extends Omit<ComponentProps<"input">, "onChange"> {
  /** Its name, and its placeholder. */
  label: string;
  value: string;
  onChange: (text: string) => void;
  /** Not for the Enter that ends a word in an input method, as for Chinese. */
  onEnter?: () => void;
}

export function SearchBox({ label, onChange, onEnter, ...input }: SearchBoxProps) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (!onEnter || event.key !== "Enter" || event.nativeEvent.isComposing) return;
        event.preventDefault();
        onEnter();
      }}
      {...input}
    />
  );
}
