import { useIsFetching, useQuery } from "@tanstack/react-query";
import { CircleStop, Play, SquareTerminal } from "lucide-react";
import { useCallback, useMemo, useRef, useState } from "react";
import { CodeEditor, type CodeHandle } from "../code/CodeEditor";
import { completing } from "../code/completion";
import { datasetsQuery, useProjectFunctions } from "../code/datasets";
import { useUrlText } from "../code/useUrlText";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Card, Page } from "../ui/Page";
import { EmptyState, Loaded } from "../ui/States";
import { DatasetBrowser } from "./DatasetBrowser";
import { messages } from "./messages";
import { Results, resultsKey } from "./Results";
import styles from "./SqlPage.module.css";
import { vocabularyOf } from "./vocabulary";

const runKeys = /Mac|iP/.test(navigator.platform) ? "⌘ Enter" : "Ctrl+Enter";

export default function SqlPage() {
  const t = useMessages(messages);
  const { cancel } = useMessages(common);
  const [text, setText] = useUrlText<string>("sql", "");
  // Not in the URL, so that opening a link runs nothing.
  const [started, setStarted] = useState<{ sql: string; run: number } | "cancelled">();
  const isRunning = useIsFetching({ queryKey: resultsKey }) > 0;
  const editor = useRef<CodeHandle>(null);
  const datasets = useQuery(datasetsQuery);
  const functions = useProjectFunctions();
  const start = useCallback(
    (sql = "") => void (sql.trim() && setStarted({ sql, run: performance.now() })),
    [],
  );
  const run = () => start(editor.current?.chosenText());
  const insert = useCallback((name: string) => editor.current?.insert(name), []);
  // There may be thousands of datasets, and this page is drawn anew for each key that is typed.
  const browser = useMemo(
    () => datasets.data && <DatasetBrowser datasets={datasets.data} onInsert={insert} onPeek={start} />,
    [datasets.data, insert, start],
  );
  const actions = (
    <>
      {isRunning && (
        <Button icon={CircleStop} onClick={() => setStarted("cancelled")}>
          {cancel}
        </Button>
      )}
      <Button variant="primary" icon={Play} title={runKeys} disabled={!text.trim()} onClick={run}>
        {t.run}
      </Button>
    </>
  );
  return (
    <Page title="SQL" layout="window" actions={actions}>
      <div className={styles.panes}>
        <div className={styles.work}>
          <CodeEditor
            ref={editor}
            className={styles.editor}
            language="sql"
            label={t.statement}
            placeholder="select … from …"
            value={text}
            onChange={setText}
            onRun={run}
            complete={completing((tokens) => vocabularyOf(tokens, datasets.data ?? [], functions))}
          />
          {typeof started === "object" ? (
            <Results key={started.run} {...started} />
          ) : (
            <Card className={styles.idle}>
              <EmptyState
                icon={started ? CircleStop : SquareTerminal}
                title={started ? t.cancelled : t.idle}
                hint={t.idleHint(runKeys)}
              />
            </Card>
          )}
        </div>
        <Card className={styles.browser} aria-label={t.datasets}>
          <h2>{t.datasets}</h2>
          <Loaded query={datasets}>{() => browser}</Loaded>
        </Card>
      </div>
    </Page>
  );
}
