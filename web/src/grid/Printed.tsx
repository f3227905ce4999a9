import { useEffect, useState } from "react";
import { flushSync } from "react-dom";
import type { Field } from "../api/types";
import { common } from "../i18n/common";
import { useLanguage, useMessages } from "../i18n/language";
import { formatValue } from "../values/format";
import { isNumeric } from "../values/types";
import { messages } from "./messages";
import styles from "./Printed.module.css";

export const mostColumns = 20;
export const mostRows = 1000;

export function useIsPrinting(): boolean {
  const [isPrinting, setPrinting] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("beforeprint", () => flushSync(() => setPrinting(true)), listening);
    addEventListener("afterprint", () => setPrinting(false), listening);
    return () => listening.abort();
  }, []);
  return isPrinting;
}

/** Stands in for the grid on paper, since the grid draws only the cells in view. */
export function Printed({
  headers,
  rows,
  hidden,
}: {
  headers: Field[];
  rows: unknown[][];
  hidden: string[];
}) {
  const t = useMessages(messages);
  const language = useLanguage();
  if (!useIsPrinting()) return null;
  const columns = [...headers.entries()].filter(([, field]) => !hidden.includes(field.fieldId));
  if (columns.length > mostColumns || rows.length > mostRows) {
    return <p className={styles.printed}>{t.tooLargeToPrint(mostColumns, mostRows)}</p>;
  }
  const classOf = (field: Field) => (isNumeric(field.type) ? styles.number : undefined);
  return (
    <table className={styles.printed}>
      <thead>
        <tr>
          {columns.map(([source, field]) => (
            <th key={source} className={classOf(field)}>
              {field.displayName}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, place) => (
          <tr key={place}>
            {columns.map(([source, field]) => (
              <td key={source} className={classOf(field)}>
                {row[source] === null ? common[language].noValue : formatValue(row[source], field, language)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
