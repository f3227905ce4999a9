import { ArrowDown, ArrowUp, Check, X } from "lucide-react";
import type { CSSProperties } from "react";
import type { Scalar } from "../api/types";
import { isAmong } from "../filters/selection";
import { useLanguage, useMessages } from "../i18n/language";
import { moveInTable } from "../pivot/tableKeys";
import { cellOf, columnsOf, type MeasureColumn, type Row } from "../query/columns";
import { messages as wording } from "../query/messages";
import { alignedPercentages } from "../query/percentages";
import { classes } from "../ui/classes";
import { isNumeric } from "../values/types";
import { barScale } from "./bars";
import type { Exploration } from "./exploration";
import { Figure } from "./Figure";
import styles from "./Leaderboard.module.css";
import { messages } from "./messages";
import type { Ranking } from "./ranking";
import type { Leaders } from "./useLeaders";

interface LeaderTableProps extends Pick<Exploration, "openRows"> {
  leaders: Leaders;
  selection?: { values: Scalar[]; isExcluded: boolean };
  onToggle: (value: Scalar) => void;
  onSort: Ranking["sortBy"];
}

function Heading({ column, leaders, onSort }: LeaderTableProps & { column: MeasureColumn }) {
  const t = useMessages(messages);
  const { changes } = useMessages(wording);
  const { choice, field, label } = column;
  const key = leaders.query.orderBy?.find(({ fieldId }) => fieldId === field.fieldId);
  if (choice.share) return <th scope="col">{t.share}</th>;
  return (
    <th scope="col" aria-sort={key && (key.descending ? "descending" : "ascending")}>
      <button tabIndex={-1} title={t.rankOn(label)} onClick={() => onSort(choice)}>
        {key && (key.descending ? <ArrowDown /> : <ArrowUp />)}
        <span>{choice.change ? changes[choice.change] : label}</span>
      </button>
    </th>
  );
}

export function LeaderTable(props: LeaderTableProps) {
  const { leaders, selection, onToggle, openRows } = props;
  const { query, answer, leading, trailing } = leaders;
  const t = useMessages(messages);
  const rows = [...leading, ...trailing];
  const formats = alignedPercentages(answer.headers, rows);
  const { dimensions, measures: all } = columnsOf(query, answer, useLanguage(), formats);
  const dimension = dimensions[0]!;
  // The earlier value is left to the full table, for room.
  const measures = all.filter(({ choice }) => !choice.shift || choice.change);
  const hasBars = measures[0] && isNumeric(measures[0].field.type);
  const barOf = barScale(hasBars ? rows.map((row) => row[1]) : []);

  function line(row: Row) {
    const value = row[0] as Scalar;
    const isChosen = isAmong(selection?.values ?? [], value);
    const isLeftOut = selection !== undefined && isChosen === selection.isExcluded;
    const { start, length } = barOf(hasBars ? row[1] : 0);
    const bar = { "--start": `${100 * start}%`, "--end": `${100 * (start + length)}%` } as CSSProperties;
    const label = dimension.show(value);
    return (
      <tr key={JSON.stringify(value)} className={classes(isLeftOut && styles.leftOut)} style={bar}>
        <th scope="row" className={classes(value === null && styles.noValue)}>
          <button tabIndex={-1} aria-pressed={isChosen} title={label} onClick={() => onToggle(value)}>
            {isChosen && (selection?.isExcluded ? <X /> : <Check />)}
            <span>{label}</span>
          </button>
        </th>
        {measures.map((column) => (
          <td key={column.index} className={classes(column.choice.share && "muted")}>
            <Figure
              column={column}
              value={row[column.index]}
              tabIndex={-1}
              onOpen={openRows && (() => openRows(query.criteria!, cellOf(dimensions, row), column.choice))}
            />
          </td>
        ))}
      </tr>
    );
  }

  if (rows.length === 0) return <p className={styles.nothing}>{t.nothingMatches}</p>;
  return (
    <table role="grid" aria-label={dimension.label} tabIndex={0} onKeyDown={moveInTable}>
      <thead>
        <tr>
          <th scope="col">
            <span className="for-screen-readers">{dimension.label}</span>
          </th>
          {measures.map((column) => (
            <Heading key={column.index} {...props} column={column} />
          ))}
        </tr>
      </thead>
      <tbody>{leading.map(line)}</tbody>
      {trailing.length > 0 && <tbody className={styles.trailing}>{trailing.map(line)}</tbody>}
    </table>
  );
}
