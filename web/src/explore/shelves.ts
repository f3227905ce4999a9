import type { Query } from "../api/types";
import { pivotTotals } from "../pivot/totals";
import type { Dimension } from "../query/choices";
import { useUrlState } from "../routing/location";
import { withComparison, type Exploration } from "./exploration";

export interface Shelves {
  rows: Dimension[];
  columns: Dimension[];
}
export type Side = keyof Shelves;

export const isSame = (a: Dimension, b: Dimension): boolean => a.name === b.name && a.grain === b.grain;

/** Takes a dimension off its shelf, and puts `next` at a place on one, unless that is there already. */
export function moved(
  shelves: Shelves,
  from: Dimension,
  to?: { side: Side; place: number; next: Dimension },
): Shelves {
  const others = (side: Side) =>
    shelves[side].filter((each) => !isSame(each, from) && !(to && isSame(each, to.next)));
  const rest = { rows: others("rows"), columns: others("columns") };
  return to ? { ...rest, [to.side]: rest[to.side].toSpliced(to.place, 0, to.next) } : rest;
}

export function useShelves({ model, rankable }: Exploration): [Shelves, (shelves: Shelves) => void] {
  const [shelves, setShelves] = useUrlState<Shelves>("shelves", {
    rows: rankable.slice(0, 1).map(({ fieldId }) => ({ name: fieldId })),
    columns: [],
  });
  const known = (side: Side) =>
    shelves[side].filter(({ name }) => model.dimensions.some(({ fieldId }) => fieldId === name));
  return [{ rows: known("rows"), columns: known("columns") }, setShelves];
}

export function pivotQuery(
  { model, criteria, measures, shift }: Exploration,
  { rows, columns }: Shelves,
): Query {
  const all = [...rows, ...columns];
  // A date may be used at several grains, such as years and their months.
  const dimensions = all.map((each) =>
    all.some((other) => other !== each && other.name === each.name)
      ? { ...each, as: `${each.name}@${each.grain}` }
      : each,
  );
  return {
    model: model.name,
    dimensions,
    measures: measures.flatMap((field) => withComparison(field, shift)),
    criteria,
    totals: dimensions.length > 0 && pivotTotals(dimensions, columns.length),
  };
}
