import { useEffect, useRef, useState } from "react";
import { useUrlState } from "../routing/location";

/** Text that is being typed. The URL gets it at each pause, since browsers limit how often that may change. */
export function useUrlText<T extends string | null>(key: string, usual: T): [T, (text: T) => void] {
  const [kept, keep] = useUrlState(key, usual);
  const [text, setText] = useState(kept);
  // When the URL gets what was written here, more may have been typed already.
  const written = useRef(kept);
  useEffect(() => {
    if (kept !== written.current) setText((written.current = kept));
  }, [kept]);
  useEffect(() => {
    if (text === written.current) return;
    const timer = setTimeout(() => keep((written.current = text), { replace: true }), 350);
    return () => clearTimeout(timer);
  }, [text, keep]);
  return [text, setText];
}
