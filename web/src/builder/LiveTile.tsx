import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Copy, ListEnd, MousePointerClick, Trash2 } from "lucide-react";
import { memo } from "react";
import { api, ApiError } from "../api/client";
import type { Query } from "../api/types";
import { fittingCharts, shapeOf } from "../charts/fit";
import { TileCard } from "../dashboard/TileCard";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { EmptyState, ErrorState } from "../ui/States";
import styles from "./canvas.module.css";
import { defaultsOf, queryOf, type DashboardDocument, type TileDocument } from "./document";
import { messages } from "./messages";
import { previewDashboard } from "./previewing";
import { useBoard } from "./useBoard";

interface Props {
  name: string;
  /** The dashboard's model and filters. */
  frame: Pick<DashboardDocument, "filters"> & { model: string };
  tile: TileDocument;
  at: number;
}

const fewRows = 20;

async function answerTo(query: Query, { name, frame }: Props, signal: AbortSignal) {
  const defaults = defaultsOf(frame);
  if (query.model === frame.model || defaults.length === 0) {
    const criteria = [...(query.criteria ?? []), ...defaults];
    return api("post", "/query", { body: { ...query, criteria }, signal });
  }
  // Only a dashboard carries its filters, and its latest day, over to another model.
  const document = { ...frame, tiles: [{ chart: "table", ...query }] };
  return (await previewDashboard(name, { document }, {}, signal)).tiles[0]!;
}

function TileTools({ at }: { at: number }) {
  const t = useMessages(messages);
  const board = useBoard();
  return (
    <div className={styles.tools} onClick={(event) => event.stopPropagation()}>
      <Button small variant="quiet" icon={Copy} label={t.duplicate} onClick={() => board.duplicate(at)} />
      <Button small variant="quiet" icon={Trash2} label={t.deleteTile} onClick={() => board.remove(at)} />
    </div>
  );
}

function TooManyRows({ at }: { at: number }) {
  const t = useMessages(messages);
  const board = useBoard();
  return (
    <EmptyState icon={ListEnd} title={t.tooManyRows}>
      <Button onClick={() => board.changeTile(at, { ...board.tiles[at]!, limit: fewRows })}>
        {t.showFirst(fewRows)}
      </Button>
    </EmptyState>
  );
}

/** Each tile asks for itself, so that a faulty one leaves the others alone. */
function AskingTile(props: Props) {
  const t = useMessages(messages);
  const { frame, tile } = props;
  const query = queryOf(tile, frame.model);
  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: ["tile", frame.model, defaultsOf(frame), query],
    queryFn: async ({ signal }) => ({ query: query!, answer: await answerTo(query!, props, signal) }),
    enabled: query !== undefined,
    placeholderData: keepPreviousData,
    staleTime: 30_000,
  });
  const shown = query && !error ? data : undefined;
  // The answer that stays while the next one loads may not fit the new chart.
  const fitting = shown && isPlaceholderData && fittingCharts(shapeOf(shown.query, shown.answer.headers));
  const described = {
    chart: fitting && !fitting.includes(tile.chart) ? fitting[0]! : tile.chart,
    label: tile.label ?? null,
    text: tile.chart === "text" ? (tile.text ?? "") : null,
    query: shown?.query ?? query ?? null,
    formats: tile.formats ?? {},
  };
  const hint = tile.chart === "text" ? undefined : <EmptyState icon={MousePointerClick} title={t.dropHere} />;
  const isTooLarge = error instanceof ApiError && error.code === "too_large" && tile.limit === undefined;
  const failure = isTooLarge ? (
    <TooManyRows at={props.at} />
  ) : (
    error && <ErrorState error={error} onRetry={() => void refetch()} />
  );
  return (
    <TileCard tile={described} answer={shown?.answer} actions={<TileTools at={props.at} />}>
      {query ? failure : hint}
    </TileCard>
  );
}

/** Drawn again only when what it shows has changed, so that typing in one tile does not redraw the rest. */
export const LiveTile = memo(AskingTile, (a, b) => JSON.stringify(a) === JSON.stringify(b));
