import { ChartLine } from "lucide-react";
import type { ChartKind } from "../kind";
import { drawPlot } from "../plot";

export const line: ChartKind = {
  icon: ChartLine,
  dimensions: [1, 2],
  measures: [1, Infinity],
  merit: ({ hasTime }) => (hasTime ? 9 : 1),
  draw: (data) => drawPlot(data, { marks: () => "line" }),
};
