import type { Chart, Criterion, Query } from "../api/types";
import { criteriaOn } from "../filters/selection";
import { pivotTotals } from "../pivot/totals";
import { isNumeric } from "../values/types";
import { withComparison, type Exploration } from "./exploration";
import type { Ranking } from "./ranking";
import { pivotQuery, type Shelves } from "./shelves";

type TileDocument = { chart: Chart; label?: string } & Omit<Query, "model">;

/** Of measures and of dimensions. A dashboard asks for all its tiles at once. */
const MOST_OF_EACH = 12;

function overviewTiles(
  { measures: all, dimensions, timeline, shift }: Exploration,
  ranking: Ranking,
): TileDocument[] {
  const measures = all.slice(0, MOST_OF_EACH);
  const periods = timeline?.grain && [{ name: timeline.field.fieldId, grain: timeline.grain }];
  const isPlain = ranking.columns.every(({ shift }) => !shift) && ranking.canShare;
  return [
    ...measures.map((field): TileDocument => ({
      chart: "number",
      label: field.displayName,
      measures: withComparison(field, shift).filter(({ change }) => change !== "difference"),
    })),
    ...measures
      .filter(({ type }) => periods && isNumeric(type))
      .map((field): TileDocument => ({
        chart: "line",
        label: field.displayName,
        dimensions: periods,
        measures: withComparison(field, shift).slice(0, 2),
      })),
    ...dimensions.slice(0, MOST_OF_EACH).map(({ fieldId, displayName }): TileDocument => ({
      chart: isPlain ? "bar" : "table",
      label: displayName,
      dimensions: [fieldId],
      measures: ranking.columns,
      orderBy: ranking.orderBy,
      limit: 10,
    })),
  ];
}

function pivotTile(exploration: Exploration, shelves: Shelves): TileDocument {
  const { dimensions = [], measures } = pivotQuery(exploration, shelves);
  return {
    chart: "pivot",
    dimensions,
    measures,
    totals: dimensions.length > 0 ? pivotTotals(dimensions) : undefined,
  };
}

/** A dashboard's document, less its name, that shows this view. `shelves` are given for the pivot view. */
export function seedOf(exploration: Exploration, ranking: Ranking, shelves?: Shelves) {
  const { model, criteria } = exploration;
  const defaults: Criterion[] = [];
  const filters = model.dimensions.flatMap(({ fieldId: name }) => {
    const [first, ...more] = criteriaOn(criteria, name);
    if (!first || more.length > 0 || !("fieldId" in first)) return name === model.time ? [{ name }] : [];
    defaults.push(first);
    const { operator, values, anchor } = first;
    return [{ name, default: { operator, values, anchor } }];
  });
  // A default is one comparison. Any other criterion stays with the tiles.
  const fixed = criteria.filter((criterion) => !defaults.includes(criterion));
  const tiles = shelves ? [pivotTile(exploration, shelves)] : overviewTiles(exploration, ranking);
  return {
    model: model.name,
    filters,
    tiles: tiles.map((tile) => (fixed.length > 0 ? { ...tile, criteria: fixed } : tile)),
  };
}
