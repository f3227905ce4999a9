import { useMemo } from "react";
import { CodeEditor } from "../code/CodeEditor";
import { canonicalText } from "../drafts/documents";
import type { Problem } from "../drafts/resources";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Row } from "../ui/Page";
import { Note } from "../ui/States";
import type { Keys } from "./document/nodes";
import { problemsByLine, readYaml, writeYaml } from "./document/yamlText";
import { useReading } from "./editing";
import styles from "./FormPage.module.css";
import { messages } from "./messages";

interface Props {
  document: Keys;
  problems: Problem[];
  onChange: (document: Keys) => void;
  /** What was typed, while it cannot be read. It stays until it is mended or given up. */
  unreadable: string | null;
  onUnreadable: (text: string | null) => void;
}

export function YamlPane({ document, problems, onChange, unreadable, onUnreadable }: Props) {
  const t = useMessages(messages);
  const [text, keep] = useReading(canonicalText(document), () => writeYaml(document));
  const read = useMemo(() => (unreadable === null ? undefined : readYaml(unreadable)), [unreadable]);
  const fault = read && "fault" in read ? read.fault : undefined;
  const problem = fault && t.yamlFault(fault.line, fault.message ?? t.yamlNeedsKeys);
  const faults = useMemo(() => {
    if (fault) return new Map([[fault.line, ""]]);
    return problems.length > 0 ? problemsByLine(text, problems) : undefined;
  }, [fault, text, problems]);
  const onType = (typed: string) => {
    const next = readYaml(typed);
    onUnreadable("fault" in next ? typed : null);
    if ("fault" in next) return;
    keep(typed, canonicalText(next.document));
    onChange(next.document);
  };
  return (
    <>
      <CodeEditor
        className={styles.yaml}
        language="yaml"
        label="YAML"
        value={unreadable ?? text}
        problem={problem}
        faults={faults}
        onChange={onType}
      />
      {unreadable !== null && (
        <Note tone="danger">
          <Row>
            <p className={styles.fault}>
              {problem} {t.formWaits}
            </p>
            <Button small onClick={() => onUnreadable(null)}>
              {t.giveUpYaml}
            </Button>
          </Row>
        </Note>
      )}
    </>
  );
}
