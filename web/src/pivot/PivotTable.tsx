import { Table2 } from "lucide-react";
import { useMemo, useState, type CSSProperties } from "react";
import type { NumberFormat, Query, QueryAnswer } from "../api/types";
import { mostColumns, mostRows, useIsPrinting } from "../grid/Printed";
import { useLanguage, useMessages } from "../i18n/language";
import type { Measure } from "../query/choices";
import type { Cell } from "../query/columns";
import { EmptyState } from "../ui/States";
import { layOut, ROW_HEIGHT } from "./layout";
import { messages } from "./messages";
import { PivotHead } from "./PivotHead";
import { PivotLine } from "./PivotLine";
import styles from "./PivotTable.module.css";
import { moveInTable } from "./tableKeys";
import { usualAcross } from "./totals";
import { useWindow } from "./useWindow";
import { linesIn, type PivotView } from "./view";

interface PivotTableProps {
  query: Query;
  answer: QueryAnswer;
  formats?: Record<string, NumberFormat>;
  /** How many of the last dimensions run across. By default one, if there are several. */
  across?: number;
  /** Without these two, the table keeps its own sorting and collapsed groups. */
  view?: PivotView;
  onViewChange?: (view: PivotView) => void;
  /** A click on a heading. The last of the cell is the value clicked, and the others are the groups it is in. */
  onSelect?: (cell: Cell) => void;
  onOpenRows?: (cell: Cell, measure: Measure) => void;
}

const Spacer = ({ height }: { height: number }) => height > 0 && <tr aria-hidden style={{ height }} />;

/** Shows just the totals that the answer has. It scrolls within the height of its parent. */
export function PivotTable({ query, answer, formats, onSelect, onOpenRows, ...given }: PivotTableProps) {
  const t = useMessages(messages);
  const language = useLanguage();
  const [ownView, setOwnView] = useState<PivotView>({});
  const {
    view = ownView,
    onViewChange = setOwnView,
    across = usualAcross(query.dimensions?.length ?? 0),
  } = given;
  const layout = useMemo(
    () => layOut(query, answer, across, language, formats),
    [query, answer, across, language, formats],
  );
  const lines = useMemo(() => linesIn(layout, view), [layout, view]);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const isPrinting = useIsPrinting();
  const few = isPrinting ? mostRows : 150;
  const rows = useWindow(lines, { scroller, sizeOf: () => ROW_HEIGHT, few, overscan: 12 });
  const columns = useWindow(layout.strips, {
    scroller,
    horizontal: true,
    sizeOf: ({ width }) => width,
    few: 30,
    overscan: 4,
  });
  if (answer.rows.length === 0) return <EmptyState icon={Table2} title={t.empty} />;
  if (isPrinting && (lines.length > mostRows || layout.strips.length > mostColumns)) {
    return <EmptyState icon={Table2} title={t.tooLargeToPrint(mostColumns, mostRows)} />;
  }
  const parts = { layout, strips: columns.shown, view, onViewChange, onSelect };
  const sizes = {
    "--row-height": `${ROW_HEIGHT}px`,
    "--label-width": `min(${layout.labelWidth}px, 42vw)`,
    "--numbers-width": `${layout.strips.reduce((sum, { width }) => sum + width, 0)}px`,
    "--head-rows": across + 1,
  };
  return (
    <div ref={setScroller} className={styles.scroller} style={sizes as CSSProperties}>
      <table
        role="grid"
        aria-label={t.table}
        aria-rowcount={across + 1 + lines.length}
        tabIndex={0}
        onKeyDown={moveInTable}
      >
        {!layout.namesMeasures && (
          <caption>
            <span>{layout.strips[0]?.label}</span>
          </caption>
        )}
        <colgroup>
          <col className={styles.labels} />
          <col style={{ width: columns.before }} />
          {columns.shown.map(({ key, width }) => (
            <col key={key} style={{ width }} />
          ))}
          <col style={{ width: columns.after }} />
        </colgroup>
        <PivotHead {...parts} />
        <tbody>
          <Spacer height={rows.before} />
          {rows.shown.map((line, place) => (
            <PivotLine
              key={line.key}
              {...parts}
              line={line}
              rowIndex={across + 2 + rows.first + place}
              onOpenRows={onOpenRows}
            />
          ))}
          <Spacer height={rows.after} />
        </tbody>
      </table>
    </div>
  );
}
