import { Copy } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Labelled } from "../../ui/Form";
import { Note } from "../../ui/States";
import { toast } from "../../ui/Toast";
import { messages } from "../messages";
import styles from "./parts.module.css";

export function Copyable({ label, text }: { label: string; text: string }) {
  const t = { ...useMessages(common), ...useMessages(messages) };
  const box = useRef<HTMLTextAreaElement>(null);
  const copy = async () => {
    box.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      toast(t.copied);
    } catch {
      // A page that is served without TLS has no clipboard.
      toast(t.copyByKeys);
    }
  };
  return (
    <div className={styles.copyable}>
      <Labelled label={label}>
        <textarea ref={box} readOnly value={text} spellCheck={false} />
      </Labelled>
      <Button icon={Copy} label={`${t.copy}: ${label}`} onClick={() => void copy()} />
    </div>
  );
}

export function SecretDialog(props: { title: string; onClose: () => void; children: ReactNode }) {
  const t = useMessages(messages);
  return (
    <Dialog title={props.title} size="medium" onClose={props.onClose}>
      <Note tone="warning">{t.shownOnce}</Note>
      {props.children}
      <Button variant="primary" className={styles.last} onClick={props.onClose}>
        {t.done}
      </Button>
    </Dialog>
  );
}
