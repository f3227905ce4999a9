import { ArrowLeftRight, Maximize, Table2 } from "lucide-react";
import { ApiError } from "../api/client";
import { useMessages } from "../i18n/language";
import { PivotTable } from "../pivot/PivotTable";
import type { PivotView } from "../pivot/view";
import { useUrlState } from "../routing/location";
import { Button } from "../ui/Button";
import { Card, Row } from "../ui/Page";
import { EmptyState, Loaded } from "../ui/States";
import styles from "./Controls.module.css";
import type { Exploration } from "./exploration";
import { ShownFields } from "./ShownFields";
import { messages } from "./messages";
import { QueryExport } from "./QueryExport";
import { Shelf } from "./Shelf";
import { pivotQuery, useShelves } from "./shelves";
import { ask, useAnswers } from "./useAnswer";

export default function PivotPane({ exploration }: { exploration: Exploration }) {
  const t = useMessages(messages);
  const { model, measures, showMeasures, openRows } = exploration;
  const [shelves, setShelves] = useShelves(exploration);
  const [view, setView] = useUrlState<PivotView>("pivot", {});
  const query = pivotQuery(exploration, shelves);
  const across = shelves.columns.length;
  const hasMeasures = measures.length > 0;
  const table = useAnswers([query, across], async (signal) => ({ ...(await ask(query, signal)), across }), {
    isWanted: hasMeasures,
  });
  const shelf = { fields: model.dimensions, shelves, onChange: setShelves };

  function content() {
    if (!hasMeasures) return <EmptyState icon={Table2} title={t.noMeasures} />;
    if (table.error instanceof ApiError && table.error.code === "too_large") {
      return (
        <div role="alert">
          <EmptyState icon={Maximize} title={t.pivotTooLarge} hint={table.error.message} />
        </div>
      );
    }
    return (
      <Loaded query={table}>
        {(answered) => (
          <PivotTable
            {...answered}
            view={view}
            onViewChange={setView}
            onOpenRows={openRows && ((cell, measure) => openRows(answered.query.criteria!, cell, measure))}
          />
        )}
      </Loaded>
    );
  }

  return (
    <>
      <Row className={`${styles.shelves} not-printed`}>
        <ShownFields label={t.measures} fields={model.measures} shown={measures} onChange={showMeasures} />
        <Shelf side="rows" {...shelf} />
        <Button
          variant="quiet"
          icon={ArrowLeftRight}
          label={t.swap}
          onClick={() => setShelves({ rows: shelves.columns, columns: shelves.rows })}
        />
        <Shelf side="columns" {...shelf} />
        <div className={styles.export}>
          {hasMeasures && <QueryExport model={model} name={t.views.pivot} query={query} />}
        </div>
      </Row>
      <Card className={styles.pivot} aria-busy={table.isOutdated}>
        {content()}
      </Card>
    </>
  );
}
