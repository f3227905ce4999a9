/** A ref for an element whose content, if it is too wide for its place on paper, shrinks rather than be cut. */
export function shrinkOnPaper(element: HTMLElement | null) {
  if (!element) return;
  const printing = matchMedia("print");
  printing.onchange = () => {
    element.style.zoom = "";
    if (printing.matches) element.style.zoom = String(element.clientWidth / element.scrollWidth);
  };
  return () => {
    printing.onchange = null;
  };
}
