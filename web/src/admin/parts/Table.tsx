import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight, Ellipsis, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useLanguage, useMessages } from "../../i18n/language";
import { setUrlState, useUrlState } from "../../routing/location";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { Menu, type MenuItem } from "../../ui/Popover";
import { EmptyState } from "../../ui/States";
import { messages } from "../messages";
import styles from "./Table.module.css";
import { useWording } from "./useWording";

export interface Column<Row> {
  /** Names it in the URL, if it can be sorted. */
  id: string;
  header: string;
  cell: (row: Row) => ReactNode;
  sortKey?: (row: Row) => string | number;
  isNumeric?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf: (row: Row, place: number) => string | number;
  menu?: (row: Row) => { name: string; items: MenuItem[] };
  /** In place of a table with no rows. By default, that nothing matches. */
  empty?: ReactNode;
  pageSize?: number;
  /** Tells the URL's keys apart, where a page has several tables. */
  statePrefix?: string;
}

type Sort = [id: string, direction: "ascending" | "descending"];

function sorted<Row>(rows: Row[], sortKey: Column<Row>["sortKey"], sign: number, language: string): Row[] {
  if (!sortKey) return rows;
  const collator = new Intl.Collator(language, { numeric: true });
  return rows.toSorted((one, other) => {
    const [left, right] = [sortKey(one), sortKey(other)];
    const areNumbers = typeof left === "number" && typeof right === "number";
    return sign * (areNumbers ? left - right : collator.compare(String(left), String(right)));
  });
}

function Header<Row>(props: { column: Column<Row>; sort: Sort | null; onSort: (sort: Sort) => void }) {
  const { column, sort, onSort } = props;
  const direction = sort?.[0] === column.id ? sort[1] : undefined;
  const isDescendingNext = direction ? direction === "ascending" : column.isNumeric;
  return (
    <th scope="col" aria-sort={direction} className={classes(column.isNumeric && styles.numeric)}>
      {column.sortKey ? (
        <button
          type="button"
          onClick={() => onSort([column.id, isDescendingNext ? "descending" : "ascending"])}
        >
          {column.header}
          {direction && (direction === "ascending" ? <ArrowUp /> : <ArrowDown />)}
        </button>
      ) : (
        column.header
      )}
    </th>
  );
}

function RowMenu({ name, items }: { name: string; items: MenuItem[] }) {
  const label = useMessages(messages).actionsFor(name);
  return (
    <Menu
      label={label}
      align="end"
      items={items}
      trigger={(props) => <Button small variant="quiet" icon={Ellipsis} label={label} {...props} />}
    />
  );
}

/** A button is disabled where its action is missing. */
export function Pager(props: { text?: string; onPrevious?: () => void; onNext?: () => void }) {
  const t = useMessages(messages);
  const { text, onPrevious, onNext } = props;
  return (
    <div className={styles.pager}>
      <span aria-live="polite">{text}</span>
      <Button small icon={ChevronLeft} label={t.previous} disabled={!onPrevious} onClick={onPrevious} />
      <Button small icon={ChevronRight} label={t.next} disabled={!onNext} onClick={onNext} />
    </div>
  );
}

/** Sorts and pages its rows, and keeps both in the URL. On a phone each row becomes a list. */
export function Table<Row>(props: TableProps<Row>) {
  const { label, columns, rows, keyOf, menu, empty, pageSize = 50, statePrefix = "" } = props;
  const t = useMessages(messages);
  const { count } = useWording();
  const language = useLanguage();
  const [sort] = useUrlState<Sort | null>(`${statePrefix}sort`, null);
  const [wantedPage, setPage] = useUrlState(`${statePrefix}page`, 1);
  if (rows.length === 0) {
    return <div className={styles.frame}>{empty || <EmptyState icon={SearchX} title={t.noMatch} />}</div>;
  }
  const pages = Math.ceil(rows.length / pageSize);
  const page = Math.max(1, Math.min(wantedPage, pages));
  const skipped = (page - 1) * pageSize;
  const sortKey = columns.find(({ id }) => id === sort?.[0])?.sortKey;
  const all = sorted(rows, sortKey, sort?.[1] === "descending" ? -1 : 1, language);
  const shown = all.slice(skipped, skipped + pageSize);
  const onSort = (next: Sort) =>
    setUrlState({ [`${statePrefix}sort`]: next, [`${statePrefix}page`]: undefined });
  return (
    <>
      <div className={styles.frame}>
        <table className={styles.table} aria-label={label}>
          <thead>
            <tr>
              {columns.map((column) => (
                <Header key={column.id} column={column} sort={sort} onSort={onSort} />
              ))}
              {menu && (
                <th scope="col">
                  <span className="for-screen-readers">{t.actions}</span>
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, place) => (
              <tr key={keyOf(row, skipped + place)}>
                {columns.map(({ id, header, cell, isNumeric }) => (
                  <td key={id} data-header={header} className={classes(isNumeric && styles.numeric)}>
                    {cell(row)}
                  </td>
                ))}
                {menu && (
                  <td className={styles.menu}>
                    <RowMenu {...menu(row)} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pages > 1 && (
        <Pager
          text={t.range(count(skipped + 1), count(skipped + shown.length), count(rows.length))}
          onPrevious={page > 1 ? () => setPage(page - 1) : undefined}
          onNext={page < pages ? () => setPage(page + 1) : undefined}
        />
      )}
    </>
  );
}

/** What a row is called, which opens it. */
export function Opener({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className={styles.opener} onClick={onClick}>
      {children}
    </button>
  );
}

/** A cell's text, with a lesser line beneath it. */
export function WithRemark({ remark, children }: { remark: ReactNode; children: ReactNode }) {
  return (
    <div>
      {children}
      {remark && <p className={styles.remark}>{remark}</p>}
    </div>
  );
}
