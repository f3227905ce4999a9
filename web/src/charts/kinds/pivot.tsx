import { TableProperties } from "lucide-react";
import { PivotTable } from "../../pivot/PivotTable";
import type { ChartKind } from "../kind";

export const pivot: ChartKind = {
  icon: TableProperties,
  dimensions: [2, Infinity],
  measures: [1, Infinity],
  takesText: true,
  merit: () => 4,
  View: ({ query, answer, formats, onSelect, onOpenRows }) => (
    <PivotTable {...{ query, answer, formats, onSelect, onOpenRows }} />
  ),
};
