import type { Chart } from "../api/types";
import type { Language } from "../i18n/language";
import { kinds, type QueryChart } from "./kinds";
import { messages } from "./messages";
import type { Shape } from "./shape";

export { shapeOf, type Shape } from "./shape";

/** Why that chart cannot draw this shape, in a sentence; or nothing if it can. */
export function whyNot(chart: Chart, shape: Shape, language: Language): string | undefined {
  const t = messages[language];
  if (chart === "text") return shape.dimensions + shape.measures > 0 ? t.takesNoFields : undefined;
  const { dimensions, measures, takesText, misfit } = kinds[chart];
  if (shape.dimensions < dimensions[0]) return t.needsDimensions(dimensions[0]);
  if (shape.dimensions > dimensions[1]) return t.takesDimensions(dimensions[1]);
  if (shape.measures < measures[0]) return t.needsMeasures(measures[0]);
  if (shape.measures > measures[1]) return t.takesMeasures(measures[1]);
  if (!takesText && !shape.isNumeric) return t.needsNumbers;
  const reason = misfit?.(shape);
  return reason ? t[reason] : undefined;
}

/** The best first. A table is always among them, and text never. */
export function fittingCharts(shape: Shape): Chart[] {
  return (Object.keys(kinds) as QueryChart[])
    .filter((chart) => whyNot(chart, shape, "en") === undefined)
    .sort((a, b) => kinds[b].merit(shape) - kinds[a].merit(shape));
}
