import { Table } from "lucide-react";
import { useState } from "react";
import type { QueryAnswer } from "../../api/types";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { moveInTable } from "../../pivot/tableKeys";
import { dimensionId } from "../../query/choices";
import { canOpenRows, type DimensionColumn, type Row } from "../../query/columns";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { formatNumber } from "../../values/numbers";
import { cellAt, isPicked, type ChartData } from "../data";
import type { ChartKind, ViewProps } from "../kind";
import { messages } from "../messages";
import styles from "./table.module.css";

const ROWS_AT_ONCE = 100;

interface Line {
  row: Row;
  /** The dimensions that it has a value of. A total lacks some. */
  named: DimensionColumn[];
}

function totalsOf({ dimensions }: ChartData, { totals = [] }: QueryAnswer): Line[] {
  return totals.flatMap((set) => {
    const named = dimensions.filter(({ choice }) => set.dimensions.includes(dimensionId(choice)));
    return named.length < dimensions.length ? set.rows.map((row) => ({ row, named })) : [];
  });
}

type TableProps = ViewProps & { isExact?: boolean };

function TableLine({ row, named, data, isExact, onSelect, onOpenRows }: TableProps & Line) {
  const t = useMessages(common);
  const cell = cellAt(named, row);
  const firstLacking = data.dimensions.find((column) => !named.includes(column));
  const heading = (column: DimensionColumn) => {
    if (!named.includes(column)) return column === firstLacking && t.total;
    const [own, value] = [cellAt([column], row), row[column.index]];
    if (!onSelect || !own) return column.show(value);
    const isPressed = isPicked(data.selected, column, value) ?? false;
    return (
      <button type="button" tabIndex={-1} aria-pressed={isPressed} onClick={() => onSelect(own)}>
        {column.show(value)}
      </button>
    );
  };
  return (
    <tr className={classes(firstLacking && styles.total)}>
      {data.dimensions.map((column) => (
        <td key={column.index}>{heading(column)}</td>
      ))}
      {data.measures.map(({ index, exact, show, choice }) => {
        const text = (isExact ? exact : show)(row[index]);
        return (
          <td key={index} className={styles.measure} title={isExact ? undefined : exact(row[index])}>
            {onOpenRows && cell && text && canOpenRows(data.dimensions, cell, choice) ? (
              <button type="button" tabIndex={-1} onClick={() => onOpenRows(cell, choice)}>
                {text}
              </button>
            ) : (
              text
            )}
          </td>
        );
      })}
    </tr>
  );
}

/** One stop for the Tab key. The arrows then move among its values. */
export function DataTable(props: TableProps) {
  const t = useMessages(messages);
  const { data, answer } = props;
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const totals = totalsOf(data, answer);
  const lines = [
    ...data.rows.map((row) => ({ row, named: data.dimensions })),
    ...totals.filter(({ named }) => named.length > 0),
  ];
  const grandTotal = totals.find(({ named }) => named.length === 0);
  const columns = [...data.dimensions, ...data.measures];
  const counted = (count: number) => formatNumber(count, data.language);
  return (
    <div className={styles.scroller}>
      <table className={styles.table} tabIndex={0} onKeyDown={moveInTable}>
        <thead>
          <tr>
            {columns.map(({ index, label }) => (
              <th
                key={index}
                scope="col"
                className={classes(index >= data.dimensions.length && styles.measure)}
              >
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.slice(0, shown).map((line, place) => (
            <TableLine key={place} {...props} {...line} />
          ))}
        </tbody>
        {grandTotal && (
          <tfoot>
            <TableLine {...props} {...grandTotal} />
          </tfoot>
        )}
      </table>
      {lines.length > shown && (
        <p className={styles.more}>
          {t.shownRows(counted(shown), counted(lines.length))}
          <Button small className="not-printed" onClick={() => setShown(shown * 4)}>
            {t.showMore}
          </Button>
        </p>
      )}
    </div>
  );
}

export const table: ChartKind = {
  icon: Table,
  dimensions: [0, Infinity],
  measures: [0, Infinity],
  takesText: true,
  merit: () => 3,
  View: DataTable,
};
