import { useId, type ComponentProps, type ReactNode } from "react";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { setUrlState, useUrlState } from "../../routing/location";
import { Button } from "../../ui/Button";
import { Labelled, type Option } from "../../ui/Form";
import { useDebounced } from "../../ui/useDebounced";
import styles from "./parts.module.css";
import { Suggestions } from "./ValuesInput";

const firstPages = { page: undefined, "rollups.page": undefined };

/** Sets a filter in the URL, or with no value removes it, and goes back to the first page. */
export function setFilter(key: string, value: unknown, options?: { replace: boolean }): void {
  setUrlState({ [key]: value || undefined, ...firstPages }, options);
}

export const useFilter = (key: string): string => useUrlState(key, "")[0];

/** For the server: once typing has paused, and undefined if it is blank. */
export const useSettledFilter = (key: string): string | undefined =>
  useDebounced(useFilter(key).trim(), 200) || undefined;

/** An input whose text is the URL's `stateKey`. */
export function FilterInput(props: { stateKey: string; label?: string } & ComponentProps<"input">) {
  const { stateKey, label, ...input } = props;
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      {...input}
      value={useFilter(stateKey)}
      onChange={(event) => setFilter(stateKey, event.target.value, { replace: true })}
    />
  );
}

/** A filter that the server matches whole, so it suggests what to type. */
export function ExactFilter(props: { stateKey: string; label: string; options?: Option<string>[] }) {
  const listId = useId();
  return (
    <>
      <Labelled label={props.label}>
        <FilterInput stateKey={props.stateKey} list={listId} autoComplete="off" />
      </Labelled>
      <Suggestions id={listId} options={props.options ?? []} />
    </>
  );
}

/** Labelled filters, and a button that clears those of these keys. */
export function FilterBar({
  keys,
  isInUse,
  children,
}: {
  keys: string[];
  isInUse: boolean;
  children: ReactNode;
}) {
  const t = useMessages(common);
  const clear = () =>
    setUrlState({ ...Object.fromEntries(keys.map((key) => [key, undefined])), ...firstPages });
  return (
    <search className={styles.filters}>
      {children}
      <Button variant="quiet" disabled={!isInUse} onClick={clear}>
        {t.clear}
      </Button>
    </search>
  );
}
