import { ChartColumnStacked } from "lucide-react";
import type { ChartKind } from "../kind";
import { drawPlot } from "../plot";

export const stacked: ChartKind = {
  icon: ChartColumnStacked,
  dimensions: [1, 2],
  measures: [1, Infinity],
  merit: ({ dimensions, measures }) => (dimensions > measures ? 8 : 2),
  draw: (data) => drawPlot(data, { marks: () => "bar", mayLie: true, isStacked: true }),
};
