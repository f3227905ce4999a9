import { ChartColumn } from "lucide-react";
import type { ChartKind } from "../kind";
import { drawPlot } from "../plot";

export const bar: ChartKind = {
  icon: ChartColumn,
  dimensions: [1, 2],
  measures: [1, Infinity],
  merit: () => 7,
  draw: (data) => drawPlot(data, { marks: () => "bar", mayLie: true }),
};
