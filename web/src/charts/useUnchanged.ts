import { replaceEqualDeep } from "@tanstack/react-query";
import { useState } from "react";

/** The first of a run of values whose essence is equal, so that what is derived from it is not made again. */
export function useUnchanged<T>(value: T, essence: (value: T) => unknown = (whole) => whole): T {
  const [kept, setKept] = useState(value);
  const before = essence(kept);
  if (kept === value || replaceEqualDeep(before, essence(value)) === before) return kept;
  setKept(value);
  return value;
}
