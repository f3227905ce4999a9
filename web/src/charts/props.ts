import type { Grain, MeasureChoice, NumberFormat, Query, QueryAnswer, Scalar } from "../api/types";
import type { Cell } from "../query/columns";

export type { Cell };

/** The values picked on one dimension. With `isRange` they are the first and the last period. */
export interface Picked {
  name: string;
  grain?: Grain;
  values: Scalar[];
  isRange?: boolean;
}

export interface ChartProps {
  /** The one that `answer` answers. */
  query: Query;
  answer: QueryAnswer;
  formats?: Record<string, NumberFormat>;
  /** The marks that have none of these values fade. */
  selected?: Picked[];
  /** For a page that says itself what the colours mean. */
  hidesLegend?: boolean;
  onSelect?: (cell: Cell) => void;
  /** A drag along a time axis, with the first moments of its first and last period. */
  onZoom?: (first: string, last: string, dimension: { name: string; grain: Grain }) => void;
  onOpenRows?: (cell: Cell, measure: MeasureChoice) => void;
}
