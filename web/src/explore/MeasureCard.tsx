import type { Field, Query } from "../api/types";
import { ChartView } from "../charts/ChartView";
import { useLanguage, useMessages } from "../i18n/language";
import { columnsOf, type MeasureColumn } from "../query/columns";
import { shiftLabel } from "../query/labels";
import { Card } from "../ui/Page";
import { ErrorState, Loaded } from "../ui/States";
import { isNumeric } from "../values/types";
import { withComparison, type Exploration } from "./exploration";
import { Figure } from "./Figure";
import { messages } from "./messages";
import styles from "./Overview.module.css";
import { useAnswer, type Answered } from "./useAnswer";
import { useInView } from "./useInView";
import type { Timeline } from "./useTimeline";

function Total({ query, answer, openRows }: Answered & Pick<Exploration, "openRows">) {
  const language = useLanguage();
  const [present, earlier, difference, relative] = columnsOf(query, answer, language).measures;
  const figure = (column: MeasureColumn | undefined, className?: string) =>
    column && (
      <Figure
        column={column}
        value={answer.rows[0]?.[column.index]}
        className={className}
        onOpen={openRows && (() => openRows(query.criteria!, [], column.choice))}
      />
    );
  return (
    <>
      <p>{figure(present, styles.total)}</p>
      {earlier && (
        <>
          <p className={styles.changes}>
            {figure(relative)} {figure(difference)}
          </p>
          <p className={styles.earlier}>
            <span>{shiftLabel(earlier.choice.shift!, language)}</span> {figure(earlier)}
          </p>
        </>
      )}
    </>
  );
}

interface SeriesProps extends Pick<Exploration, "openRows"> {
  total: Query;
  timeline: Timeline;
  isInView: boolean;
}

function Series({ total, timeline, isInView, openRows }: SeriesProps) {
  const t = useMessages(messages);
  const { field, grain, extent } = timeline;
  const query = { ...total, dimensions: [{ name: field.fieldId, grain }] };
  const series = useAnswer(query, { isWanted: isInView, isReady: grain !== undefined });
  if (extent.error) return <ErrorState error={extent.error} onRetry={() => void extent.refetch()} />;
  if (extent.data === null) return <p className={styles.nothing}>{t.nothingInRange}</p>;
  return (
    <div className={styles.series} aria-busy={series.isOutdated}>
      <Loaded query={series}>
        {({ query, answer }) => (
          <ChartView
            chart="area"
            hidesLegend
            query={query}
            answer={answer}
            onZoom={timeline.zoomIn}
            onOpenRows={openRows && ((cell, measure) => openRows(query.criteria!, cell, measure))}
          />
        )}
      </Loaded>
    </div>
  );
}

export function MeasureCard({ field, exploration }: { field: Field; exploration: Exploration }) {
  const { model, criteria, timeline, shift, openRows } = exploration;
  const [ref, isInView] = useInView();
  const query = { model: model.name, measures: withComparison(field, shift), criteria };
  const total = useAnswer(query, { isWanted: isInView });
  const hasSeries = timeline && isNumeric(field.type) && !total.error;
  return (
    <Card ref={ref} className={styles.measure} aria-label={field.displayName}>
      <div className={styles.summary} aria-busy={total.isOutdated}>
        <h2>{field.displayName}</h2>
        <Loaded query={total}>{(answered) => <Total {...answered} openRows={openRows} />}</Loaded>
      </div>
      {hasSeries && <Series total={query} timeline={timeline} isInView={isInView} openRows={openRows} />}
    </Card>
  );
}
