import { ArrowDownWideNarrow, ArrowUpNarrowWide, EyeOff, Percent } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useMessages } from "../i18n/language";
import { setUrlState, useUrlState } from "../routing/location";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Select } from "../ui/Form";
import { Row } from "../ui/Page";
import { EmptyState, Loading } from "../ui/States";
import { withComparison, type Exploration } from "./exploration";
import { Leaderboard } from "./Leaderboard";
import { MeasureCard } from "./MeasureCard";
import { messages } from "./messages";
import styles from "./Overview.module.css";
import { QueryExport } from "./QueryExport";
import type { Ranking } from "./ranking";
import { ShownFields } from "./ShownFields";
import { GrainSelect } from "./TimeControls";

const DimensionTable = lazy(() => import("./DimensionTable"));

interface OverviewProps {
  exploration: Exploration;
  ranking: Ranking;
}

/** The shown measures in each period, then over the whole range. */
function TotalsExport({ exploration: { model, measures, criteria, timeline, shift } }: OverviewProps) {
  const t = useMessages(messages);
  const periods = timeline?.grain && {
    dimensions: [{ name: timeline.field.fieldId, grain: timeline.grain }],
    totals: true,
  };
  const chosen = measures.flatMap((field) => withComparison(field, shift));
  return (
    <div className={styles.export}>
      <QueryExport
        iconOnly
        model={model}
        name={t.totals}
        query={{ model: model.name, measures: chosen, criteria, ...periods }}
      />
    </div>
  );
}

function Measures(props: OverviewProps) {
  const t = useMessages(messages);
  const { exploration } = props;
  const { model, measures, showMeasures, timeline } = exploration;
  return (
    <div className={classes(styles.pane, styles.measures, !timeline && styles.timeless)}>
      <Row className="not-printed">
        <ShownFields label={t.measures} fields={model.measures} shown={measures} onChange={showMeasures} />
        {timeline && <GrainSelect timeline={timeline} />}
        {measures.length > 0 && <TotalsExport {...props} />}
      </Row>
      <div className={styles.cards}>
        {measures.map((field) => (
          <MeasureCard key={field.fieldId} field={field} exploration={exploration} />
        ))}
        {measures.length === 0 && <EmptyState icon={EyeOff} title={t.noMeasures} />}
      </div>
    </div>
  );
}

function RankControls({ exploration, ranking }: OverviewProps) {
  const t = useMessages(messages);
  if (!ranking.field) return null;
  return (
    <>
      <label className={styles.rankBy}>
        <span className="muted">{t.rankBy}</span>
        <Select
          value={ranking.field.fieldId}
          options={exploration.model.measures.map((each) => ({
            value: each.fieldId,
            label: each.displayName,
          }))}
          onChange={ranking.rankBy}
        />
      </label>
      <Button
        icon={ranking.isAscending ? ArrowUpNarrowWide : ArrowDownWideNarrow}
        label={t.smallestFirst}
        aria-pressed={ranking.isAscending}
        onClick={ranking.reverse}
      />
      <Button
        icon={Percent}
        label={t.showShare}
        aria-pressed={ranking.showsShare}
        disabled={!ranking.canShare}
        onClick={() => ranking.showShare(!ranking.showsShare)}
      />
    </>
  );
}

function Dimensions(props: OverviewProps) {
  const t = useMessages(messages);
  const { rankable, dimensions, showDimensions, shift } = props.exploration;
  const [expandedId, expand] = useUrlState<string | undefined>("expanded", undefined);
  const [closedId, setClosedId] = useState<string>();
  const expanded = rankable.find(({ fieldId }) => fieldId === expandedId);
  const hasLongNumbers = props.ranking.field?.type !== "integer" || props.ranking.showsShare;
  const close = () => {
    setClosedId(expandedId);
    setUrlState({ expanded: undefined, search: undefined, sort: undefined });
  };
  return (
    <div className={styles.pane}>
      <Row className="not-printed">
        <ShownFields label={t.dimensions} fields={rankable} shown={dimensions} onChange={showDimensions} />
        <RankControls {...props} />
      </Row>
      {expanded ? (
        <Suspense fallback={<Loading />}>
          <DimensionTable key={expandedId} {...props} field={expanded} onClose={close} />
        </Suspense>
      ) : (
        <div
          className={classes(
            styles.cards,
            styles.boards,
            shift && styles.comparing,
            hasLongNumbers && styles.longNumbers,
          )}
        >
          {dimensions.map((field) => (
            <Leaderboard
              key={field.fieldId}
              {...props}
              field={field}
              takesFocus={field.fieldId === closedId}
              onExpand={() => expand(field.fieldId)}
            />
          ))}
          {dimensions.length === 0 && <EmptyState icon={EyeOff} title={t.noDimensions} />}
        </div>
      )}
    </div>
  );
}

export function Overview(props: OverviewProps) {
  const { model, rankable } = props.exploration;
  return (
    <div className={styles.overview}>
      {model.measures.length > 0 && <Measures {...props} />}
      {rankable.length > 0 && <Dimensions {...props} />}
    </div>
  );
}
