import { useCallback, useMemo, useState } from "react";
import { createStore, useStore } from "../app/store";
import { parseExactly } from "../values/json";

// The whole place is in the URL's fragment, as `#/reports/ledger?page=2`. So it needs nothing of the server,
// and criteria, which can be personal data, reach no log or proxy.

const fragment = createStore(location.hash);
addEventListener("hashchange", () => fragment.set(location.hash));

function split(hash: string): [path: string, search: URLSearchParams] {
  const [path = "", ...rest] = hash.slice(1).split("?");
  return [path, new URLSearchParams(rest.join("?"))];
}

export function navigate(href: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  fragment.set(location.hash);
}

/** `state` has what `useUrlState` reads. */
export function hrefOf(segments: string[], state: Record<string, unknown> = {}): string {
  return withState(`#/${segments.map(encodeURIComponent).join("/")}`, state);
}

function withState(href: string, state: Record<string, unknown>): string {
  const [path, search] = split(href);
  for (const [key, value] of Object.entries(state)) {
    if (value === undefined) search.delete(key);
    else search.set(key, JSON.stringify(value));
  }
  return `#${path || "/"}${search.size > 0 ? `?${search}` : ""}`;
}

export const useFragment = (): string => useStore(fragment);

/** Still percent-encoded. */
export const usePath = (): string => split(useFragment())[0];

/** For an event's handler, which then need not change with the state. */
export function readUrlState<T>(key: string, usual: T): T {
  const text = split(location.hash)[1].get(key);
  return text === null ? usual : (parseExactly(text) as T);
}

/** Sets several keys in one step of the browser's history. `undefined` removes one. */
export function setUrlState(state: Record<string, unknown>, options?: { replace?: boolean }): void {
  const next = withState(location.hash, state);
  if (next !== location.hash) navigate(next, options);
}

/**
 * A part of the view's state, as JSON in the URL. Only the first `usual` counts. A URL that has been
 * damaged makes the page throw, and its error boundary then offers to reset the view.
 */
export function useUrlState<T>(
  key: string,
  usual: T,
): [T, (value: T, options?: { replace?: boolean }) => void] {
  const [first] = useState(usual);
  const text = split(useFragment())[1].get(key);
  const value = useMemo(() => (text === null ? first : (parseExactly(text) as T)), [text, first]);
  const set = useCallback(
    (next: T, options?: { replace?: boolean }) =>
      setUrlState({ [key]: JSON.stringify(next) === JSON.stringify(first) ? undefined : next }, options),
    [key, first],
  );
  return [value, set];
}
