import { TextSearch } from "lucide-react";
import { memo } from "react";
import { send } from "../api/client";
import type { Dashboard, Field, QueryAnswer } from "../api/types";
import type { ChartProps } from "../charts/props";
import { ExportMenu } from "../export/ExportMenu";
import type { ExportRequest } from "../export/useExport";
import { replaceField } from "../filters/selection";
import { fieldAmong } from "../filters/words";
import { useLanguage, useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { periodsCriterion } from "../values/periods";
import { carry } from "./carry";
import { criteriaAround, type View } from "./criteria";
import { messages } from "./messages";
import { withClicked, withRange, type TilePick } from "./picks";
import { TileCard, titleOf } from "./TileCard";
import { openRows } from "./TileRows";
import { changeView, presentView } from "./useTiles";

interface DashboardTileProps {
  dashboard: Dashboard;
  place: number;
  /** Its own picks. */
  selected: TilePick[];
  answer: QueryAnswer | undefined;
  /** The view that `answer` answers, which lags behind while the next one loads. */
  answered: View;
  /** The dimensions that can be picked. */
  fields: Field[];
}

function handlersOf({ dashboard, place }: DashboardTileProps): Partial<ChartProps> {
  const { selectable, mayOpenRows } = dashboard.tiles[place]!;
  const onOpenRows: ChartProps["onOpenRows"] = (cell, measure) => openRows({ tile: place, cell, measure });
  const onSelect: ChartProps["onSelect"] = (cell) => {
    const own = cell.filter(({ name }) => selectable.includes(name));
    if (own.length > 0) changeView({ picks: withClicked(presentView().picks, place, own) });
  };
  // Where the time is a shared filter, a drag sets that, so that its chip tells the truth.
  const onZoom: ChartProps["onZoom"] = (first, last, { name, grain }) => {
    const view = presentView();
    if (dashboard.filters.some((filter) => filter.name === name)) {
      changeView({
        criteria: replaceField(view.criteria, name, [periodsCriterion(name, grain, first, last)]),
        picks: view.picks.filter((pick) => pick.name !== name),
      });
    } else if (selectable.includes(name)) {
      changeView({ picks: withRange(view.picks, { tile: place, name, grain, values: [first, last] }) });
    }
  };
  return { ...(selectable.length > 0 && { onSelect, onZoom }), ...(mayOpenRows && { onOpenRows }) };
}

function LinkedTile(props: DashboardTileProps) {
  const { dashboard, place, selected, answer, answered, fields } = props;
  const t = useMessages(messages);
  const language = useLanguage();
  const tile = dashboard.tiles[place]!;
  const ignored = answered.picks.filter(
    (pick) => pick.tile !== place && !tile.selectedBy.includes(pick.name),
  );
  const names = [...new Set(ignored.map(({ name }) => fieldAmong(fields, name).displayName))];
  const request: ExportRequest = async (format, signal) => {
    const query = tile.query!;
    const around = await carry(criteriaAround(dashboard, answered, place), dashboard.model, query.model);
    const body = { ...query, criteria: [...(query.criteria ?? []), ...around] };
    return send("post", "/query/export", { query: { format }, body, signal });
  };
  const actions = answer && (
    <>
      {tile.mayOpenRows && tile.chart !== "number" && (
        <Button
          small
          variant="quiet"
          icon={TextSearch}
          label={t.openRows}
          onClick={() => openRows({ tile: place, cell: [], measure: tile.query?.measures?.[0] })}
        />
      )}
      {tile.mayExport && (
        <ExportMenu small iconOnly name={titleOf(tile, answer, language)} request={request} />
      )}
    </>
  );
  return (
    <TileCard
      {...handlersOf(props)}
      {...{ tile, answer, actions, selected }}
      note={tile.query && names.length > 0 ? t.notNarrowed(names) : undefined}
    />
  );
}

/** A click changes the view before there is an answer to it. Until then, only a tile whose picks it changed is drawn. */
export const DashboardTile = memo(
  LinkedTile,
  (a, b) =>
    a.dashboard === b.dashboard &&
    a.answer === b.answer &&
    a.answered === b.answered &&
    JSON.stringify(a.selected) === JSON.stringify(b.selected),
);
