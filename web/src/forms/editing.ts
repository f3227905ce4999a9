import { createContext, use, useState } from "react";
import type { Dataset } from "../code/datasets";
import type { Problem } from "../drafts/resources";
import type { FormKind, Keys } from "./document/nodes";
import type { Removal } from "./document/removal";
import type { Scope } from "./document/scope";

export interface Editing {
  kind: FormKind;
  document: Keys;
  scope: Scope;
  datasets: Dataset[];
  functions: string[];
  problems: Problem[];
  /** Changes with the same `typingKey` are undone together. */
  change: (document: Keys, typingKey?: string) => void;
  /** Asks first, if more would go than the user has pointed at. */
  remove: (removal: Removal) => void;
}

export const EditingContext = createContext<Editing | null>(null);
export const useEditing = (): Editing => use(EditingContext)!;

export const isWithin = (path: string, outer: string): boolean =>
  path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

/** The messages of the problems whose paths pass the test. */
export function problemOf(problems: Problem[], test: (path: string) => boolean): string | undefined {
  const messages = problems.filter(({ path }) => test(path)).map(({ message }) => message);
  return messages.join("\n") || undefined;
}

export const useProblem = (path: string): string | undefined =>
  problemOf(useEditing().problems, (other) => isWithin(other, path));

/**
 * Something richer than the text that it is kept as, such as rows that are not filled in yet. It is read anew
 * only when the text is changed from elsewhere.
 */
export function useReading<T>(text: string, read: (text: string) => T): [T, (next: T, text: string) => void] {
  const [state, setState] = useState(() => ({ reading: read(text), text }));
  if (state.text !== text) setState({ reading: read(text), text });
  return [state.reading, (reading, text) => setState({ reading, text })];
}
