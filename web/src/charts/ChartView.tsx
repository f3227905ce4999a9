import { SearchX, Table } from "lucide-react";
import { useMemo, useState } from "react";
import type { Chart } from "../api/types";
import { useLanguage, useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import styles from "./ChartView.module.css";
import { createPalette } from "./colours";
import { chartDataOf } from "./data";
import { Figure } from "./Figure";
import { shapeOf, whyNot } from "./fit";
import { kinds } from "./kinds";
import { DataTable } from "./kinds/table";
import { messages } from "./messages";
import type { ChartProps } from "./props";
import { useUnchanged } from "./useUnchanged";

export interface ChartViewProps extends ChartProps {
  chart: Chart;
  /** Shows the exact values instead. Unless this is given, the chart has a button of its own for that. */
  asTable?: boolean;
}

/** A button that shows whether a chart is replaced by its table. */
export function TableToggle(props: { isOn: boolean; onChange: (isOn: boolean) => void; className?: string }) {
  const t = useMessages(messages);
  return (
    <Button
      small
      variant="quiet"
      className={props.className}
      icon={Table}
      label={t.asTable}
      aria-pressed={props.isOn}
      onClick={() => props.onChange(!props.isOn)}
    />
  );
}

function Content({ chart, asTable, ...props }: ChartViewProps) {
  const t = useMessages(messages);
  const language = useLanguage();
  const [palette] = useState(createPalette);
  const query = useUnchanged(props.query);
  const answer = useUnchanged(props.answer, ({ meta, ...content }) => content);
  const formats = useUnchanged(props.formats);
  const selected = useUnchanged(props.selected);
  const data = useMemo(
    () => chartDataOf({ query, answer, formats, selected }, language, palette),
    [query, answer, formats, selected, language, palette],
  );
  const kind = kinds[chart === "text" ? "table" : chart];
  const misfit = whyNot(chart, shapeOf(query, answer.headers), language);
  const drawn = useMemo(
    () => ("draw" in kind && !misfit && data.rows.length > 0 ? kind.draw(data) : undefined),
    [kind, misfit, data],
  );
  const viewed = { ...props, query, answer, formats, data };

  if (data.rows.length === 0) {
    return (
      <p className={styles.empty}>
        <SearchX />
        {t.noRows}
      </p>
    );
  }
  if (asTable) return <DataTable {...viewed} isExact />;
  if (typeof drawn === "object") {
    const labels = (columns: { label: string }[]) => columns.map(({ label }) => label);
    const subject = t.describe(labels(data.subjects), labels(data.dimensions));
    return <Figure {...props} drawing={drawn} name={t.named(t.names[chart], subject)} />;
  }
  if ("View" in kind && !misfit) return <kind.View {...viewed} />;
  return (
    <>
      <p className={styles.note}>{t.shownAsTable(t.names[chart], misfit ?? t[drawn!])}</p>
      <DataTable {...viewed} />
    </>
  );
}

/** Fills its parent, which must have a height. It is drawn again only when what it shows has changed. */
export function ChartView({ asTable, ...props }: ChartViewProps) {
  const [isTable, setTable] = useState(false);
  const hasToggle = asTable === undefined && props.chart !== "table" && props.chart !== "pivot";
  return (
    <div className={styles.chart} data-chart={props.chart}>
      {hasToggle && (
        <TableToggle className={classes(styles.toggle, "not-printed")} isOn={isTable} onChange={setTable} />
      )}
      <Content {...props} asTable={hasToggle ? isTable : asTable} />
    </div>
  );
}
