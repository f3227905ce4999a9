import { useQuery } from "@tanstack/react-query";
import type { Criterion, Dashboard, MeasureChoice } from "../api/types";
import type { Cell } from "../charts/props";
import { fieldIdsIn } from "../filters/selection";
import { RowsDialog } from "../grid/RowsDialog";
import { measureOf } from "../query/choices";
import { setUrlState, useUrlState } from "../routing/location";
import { ErrorNote } from "../ui/States";
import { carry, modelNamed, nameIn } from "./carry";
import { criteriaAround, type View } from "./criteria";

/** A number on a tile. */
interface Spot {
  tile: number;
  cell: Cell;
  measure?: MeasureChoice;
}

export const openRows = (spot: Spot): void => setUrlState({ rows: spot });

/** The same number, in the terms of the model whose measure it is. */
async function questionOf(dashboard: Dashboard, view: View, { tile, cell, measure }: Spot) {
  const query = dashboard.tiles[tile]!.query!;
  const { model = query.model, ...choice } = measureOf(measure ?? "");
  const [tileModel, rowsModel] = await Promise.all([modelNamed(query.model), modelNamed(model)]);
  // A criterion on a measure chooses groups, and one that is shown has passed it.
  const isGroup = cell.length === (query.dimensions?.length ?? 0);
  const choosesRows = (criterion: Criterion) =>
    fieldIdsIn(criterion).every((id) => tileModel?.dimensions.some(({ fieldId }) => fieldId === id));
  const own = (query.criteria ?? []).filter((criterion) => !isGroup || choosesRows(criterion));
  const criteria = await Promise.all([
    carry(own, query.model, model),
    carry(criteriaAround(dashboard, view, tile), dashboard.model, model),
  ]);
  return {
    model,
    criteria: criteria.flat(),
    cell: cell.map((part) => ({ ...part, name: nameIn(rowsModel, tileModel, part.name) })),
    measure: measure === undefined ? undefined : choice,
  };
}

/** The rows behind the number that the URL names, if it names one. */
export function TileRows({ dashboard, view }: { dashboard: Dashboard; view: View }) {
  const [spot, setSpot] = useUrlState<Spot | null>("rows", null);
  const tile = spot && dashboard.tiles[spot.tile];
  const { data, error } = useQuery({
    queryKey: ["rows of a tile", dashboard.filters, tile, view, spot],
    queryFn: () => questionOf(dashboard, view, spot!),
    enabled: Boolean(tile?.mayOpenRows),
    gcTime: 0,
  });
  return data ? (
    <RowsDialog {...data} onClose={() => setSpot(null, { replace: true })} />
  ) : (
    <ErrorNote error={error} />
  );
}
