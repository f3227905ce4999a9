import { useId, useState, type ReactNode } from "react";
import type { QueryAnswer, Tile } from "../api/types";
import { ChartView, TableToggle } from "../charts/ChartView";
import { TextView } from "../charts/kinds/text";
import { messages } from "../charts/messages";
import type { ChartProps } from "../charts/props";
import { subjectsOf } from "../charts/shape";
import type { Language } from "../i18n/language";
import { useLanguage } from "../i18n/language";
import { columnsOf } from "../query/columns";
import { classes } from "../ui/classes";
import { Card } from "../ui/Page";
import { Loading } from "../ui/States";
import { shrinkOnPaper } from "./paper";
import styles from "./TileCard.module.css";

interface TileCardProps extends Pick<ChartProps, "selected" | "onSelect" | "onZoom" | "onOpenRows"> {
  tile: Pick<Tile, "chart" | "label" | "query" | "text" | "formats">;
  /** To `tile.query`. Until there is one, the tile shows that it is loading. */
  answer?: QueryAnswer;
  /** Controls beside the title. */
  actions?: ReactNode;
  /** A remark at its foot. */
  note?: string;
  /** In place of the chart, such as an error or a hint. */
  children?: ReactNode;
}

/** Its label, or else what it shows, such as "Turnover by region". */
export function titleOf(
  { label, query }: TileCardProps["tile"],
  answer: QueryAnswer | undefined,
  language: Language,
) {
  if (label || !query || !answer) return label ?? "";
  const { dimensions, measures } = columnsOf(query, answer, language);
  const subjects = [...new Set(subjectsOf(query.measures ?? []))].map((place) => measures[place]!.label);
  return messages[language].describe(
    subjects,
    dimensions.map((column) => column.label),
  );
}

/** Fills its parent, which must have a height. */
export function TileCard({ tile, answer, actions, note, children, ...handlers }: TileCardProps) {
  const title = titleOf(tile, answer, useLanguage());
  const titleId = useId();
  const [isTable, setTable] = useState(false);
  const { chart, query, formats } = tile;
  const hasToggle = !children && answer && !["text", "table", "pivot"].includes(chart);
  const content = () => {
    if (chart === "text") return <TextView text={tile.text ?? ""} />;
    if (!query || !answer) return <Loading />;
    return (
      <ChartView
        {...{ chart, query, answer, formats }}
        {...handlers}
        asTable={Boolean(hasToggle) && isTable}
      />
    );
  };
  return (
    <Card
      className={classes(styles.tile, chart === "number" && styles.number)}
      aria-labelledby={title ? titleId : undefined}
    >
      <div className={classes(styles.heading, !title && styles.untitled)}>
        {title && (
          <h2 id={titleId} title={title}>
            {title}
          </h2>
        )}
        <div className={classes(styles.actions, "not-printed")}>
          {hasToggle && <TableToggle isOn={isTable} onChange={setTable} />}
          {actions}
        </div>
      </div>
      <div ref={shrinkOnPaper} className={styles.body}>
        {children || content()}
      </div>
      {note && <p className={styles.note}>{note}</p>}
    </Card>
  );
}
