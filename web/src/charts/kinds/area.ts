import { ChartArea } from "lucide-react";
import type { ChartKind } from "../kind";
import { drawPlot } from "../plot";

export const area: ChartKind = {
  icon: ChartArea,
  dimensions: [1, 2],
  measures: [1, Infinity],
  merit: ({ hasTime }) => (hasTime ? 6 : 0),
  draw: (data) => drawPlot(data, { marks: () => "area" }),
};
