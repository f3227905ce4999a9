import { useState } from "react";
import { api, ApiError, send } from "../api/client";
import { ExportMenu } from "../export/ExportMenu";
import { PagedGrid } from "../grid/PagedGrid";
import type { FetchPage } from "../grid/usePages";
import { useMessages } from "../i18n/language";
import { Card } from "../ui/Page";
import { Note } from "../ui/States";
import { messages } from "./messages";
import styles from "./SqlPage.module.css";

export const resultsKey = ["sql results"];

/** Runs the statement for as long as it is shown. */
export function Results({ sql, run }: { sql: string; run: number }) {
  const t = useMessages(messages);
  const [mistake, setMistake] = useState<string>();
  const fetchPage: FetchPage = ({ orderBy, ...paging }, signal) =>
    api("post", "/sql", { body: { sql, ...paging }, signal }).catch((error: Error) => {
      if (error instanceof ApiError && error.code === "invalid_request") setMistake(error.message);
      throw error;
    });
  // Trying again would not help, so this stands in for the grid's own error.
  if (mistake !== undefined) {
    return (
      <Card className={styles.refusal}>
        <Note tone="danger">
          <strong>{t.mistake}</strong>
          <pre className={styles.mistake}>{mistake}</pre>
        </Note>
      </Card>
    );
  }
  return (
    <PagedGrid
      label={t.results}
      queryKey={[...resultsKey, run, sql]}
      fetchPage={fetchPage}
      isSortable={false}
      filters={
        <code className={styles.ran} title={sql}>
          {sql}
        </code>
      }
      actions={() => (
        <ExportMenu
          name="sql"
          request={(format, signal) =>
            send("post", "/sql/export", { query: { format }, body: { sql }, signal })
          }
        />
      )}
    />
  );
}
