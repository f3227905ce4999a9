import { useCallback, useState } from "react";

/** Whether the element that is given the ref is in the window, or nearly. */
export function useInView(): [ref: (element: Element | null) => () => void, isInView: boolean] {
  const [isInView, setInView] = useState(false);
  const ref = useCallback((element: Element | null) => {
    const margins = { rootMargin: "200px", scrollMargin: "200px" };
    const observer = new IntersectionObserver(
      (entries) => setInView(entries.at(-1)!.isIntersecting),
      margins,
    );
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, isInView];
}
