import type { QueryKey } from "@tanstack/react-query";
import { RotateCcw, RotateCw } from "lucide-react";
import type { CSSProperties } from "react";
import type { Dashboard, Field, QueryAnswer } from "../api/types";
import { FixedChip } from "../filters/Chip";
import { CriteriaBar } from "../filters/CriteriaBar";
import { phrases } from "../filters/messages";
import { fieldAmong } from "../filters/words";
import { DataAge } from "../grid/DataAge";
import { useLanguage, useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Row } from "../ui/Page";
import { ErrorState, Loading } from "../ui/States";
import { withDefaults, withoutDefaults, type View } from "./criteria";
import { DashboardTile } from "./DashboardTile";
import styles from "./DashboardView.module.css";
import { grid, placeTiles } from "./layout";
import { messages } from "./messages";
import { describePick } from "./picks";
import { TileRows } from "./TileRows";
import { changeView, useTiles, type Ask } from "./useTiles";

/** The dimensions that tiles show, by name. */
const dimensionsIn = ({ tiles }: Dashboard, answers: QueryAnswer[] = []): Field[] =>
  answers
    .flatMap(({ headers }, place) => headers.slice(0, tiles[place]?.query?.dimensions?.length ?? 0))
    .map((header) => ({ ...header, fieldId: header.fieldName }));

function Picks({ view: { picks }, fields }: { view: View; fields: Field[] }) {
  const t = useMessages(messages);
  const language = useLanguage();
  if (picks.length === 0) return null;
  return (
    <Row role="group" aria-label={t.picked}>
      {picks.map((pick, place) => {
        const { displayName, type } = fieldAmong(fields, pick.name);
        return (
          <FixedChip
            key={place}
            words={phrases[language].labelled(displayName, describePick(pick, type, language))}
            onClear={() => changeView({ picks: picks.toSpliced(place, 1) })}
          />
        );
      })}
    </Row>
  );
}

/** In the order of reading, which is also that of a phone and of the Tab key. */
const placesOf = ({ tiles }: Dashboard) =>
  [...placeTiles(tiles).entries()].sort(([, a], [, b]) => a.y - b.y || a.x - b.x);

interface DashboardViewProps {
  /** Shown until there is an answer, and beside an error. */
  dashboard: Dashboard | undefined;
  /** Must change whenever `ask` would answer otherwise, such as with a draft's document. */
  queryKey: QueryKey;
  ask: Ask;
  /** Its filters' values then come from the model, since the server may not know this dashboard. */
  isDraft?: boolean;
}

/** The filters and the tiles. It keeps `criteria`, `picks` and `rows` in the URL. */
export function DashboardView({ queryKey, ask, isDraft, ...given }: DashboardViewProps) {
  const t = useMessages(messages);
  const { view, query } = useTiles(queryKey, ask);
  const { error, refetch } = query;
  const data = error ? undefined : query.data;
  const dashboard = data?.dashboard ?? given.dashboard;
  if (!dashboard) return <Loading />;
  const { name, model, filters, tiles } = dashboard;
  const fields = dimensionsIn(dashboard, data?.tiles);
  const sizes = { "--columns": grid.columns, "--row": `${grid.rowHeight}px`, "--gap": `${grid.gap}px` };
  return (
    <>
      <Row>
        <CriteriaBar
          fields={filters.map(({ field }) => field)}
          pinned={filters.map(({ field }) => field.fieldId)}
          canAdd={false}
          values={{ model, dashboard: isDraft ? undefined : name }}
          criteria={withDefaults(dashboard, view.criteria)}
          onChange={(next) => changeView({ criteria: withoutDefaults(dashboard, next) })}
        />
        <Picks view={view} fields={fields} />
        {view.criteria.length + view.picks.length > 0 && (
          <Button
            className="not-printed"
            variant="quiet"
            icon={RotateCcw}
            onClick={() => changeView({ criteria: [], picks: [] })}
          >
            {t.reset}
          </Button>
        )}
        <Row className={styles.age}>
          {data?.meta.dataAsOf && <DataAge asOf={data.meta.dataAsOf} />}
          <Button
            className="not-printed"
            variant="quiet"
            icon={RotateCw}
            label={t.refresh}
            onClick={() => void refetch()}
          />
        </Row>
      </Row>
      {error ? (
        <ErrorState error={error} onRetry={() => void refetch()} />
      ) : (
        <div
          className={styles.tiles}
          style={sizes as CSSProperties}
          aria-busy={!data || query.isPlaceholderData}
          data-tiles
        >
          {placesOf(dashboard).map(([place, { x, y, w, h }]) => (
            <div
              key={place}
              className={classes(styles.place, styles[tiles[place]!.chart], w <= 3 && styles.narrow)}
              style={{ "--x": x + 1, "--y": y + 1, "--w": w, "--h": h } as CSSProperties}
            >
              <DashboardTile
                {...{ dashboard, place, fields }}
                selected={view.picks.filter((pick) => pick.tile === place)}
                answer={data?.tiles[place]}
                answered={data?.view ?? view}
              />
            </div>
          ))}
        </div>
      )}
      {data && <TileRows dashboard={dashboard} view={data.view} />}
    </>
  );
}
