import type { Chart } from "../api/types";
import type { ChartKind } from "./kind";
import { area } from "./kinds/area";
import { bar } from "./kinds/bar";
import { combined } from "./kinds/combined";
import { funnel } from "./kinds/funnel";
import { heatmap } from "./kinds/heatmap";
import { line } from "./kinds/line";
import { number } from "./kinds/number";
import { pie } from "./kinds/pie";
import { pivot } from "./kinds/pivot";
import { scatter } from "./kinds/scatter";
import { stacked } from "./kinds/stacked";
import { table } from "./kinds/table";

/** Text has no query, so it is no kind of chart but a kind of tile. */
export type QueryChart = Exclude<Chart, "text">;

export const kinds: Record<QueryChart, ChartKind> = {
  number,
  line,
  area,
  bar,
  stacked,
  combined,
  pie,
  scatter,
  heatmap,
  funnel,
  table,
  pivot,
};
