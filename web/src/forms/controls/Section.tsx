import { X } from "lucide-react";
import { useId, type ReactNode } from "react";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import styles from "../forms.module.css";
import { messages } from "../messages";

interface SectionProps {
  title: string;
  hint?: string;
  /** The key of the document that it edits. */
  path: string;
  children: ReactNode;
}

export function Section({ title, hint, path, children }: SectionProps) {
  const id = useId();
  return (
    <section className={styles.section} aria-labelledby={id} data-path={path} tabIndex={-1}>
      <div>
        <h2 id={id}>{title}</h2>
        {hint && <p className={styles.hint}>{hint}</p>}
      </div>
      {children}
    </section>
  );
}

export function ProblemText({ problem }: { problem: string | undefined }) {
  return (
    problem && (
      <p role="alert" className={styles.problem}>
        {problem}
      </p>
    )
  );
}

/** It goes with what it removes, so it first hands the focus to its section. */
export function RemoveButton({ name, onRemove }: { name: string; onRemove: (() => void) | undefined }) {
  const t = useMessages(messages);
  return (
    <Button
      small
      variant="quiet"
      icon={X}
      label={t.remove(name)}
      disabled={!onRemove}
      onClick={(event) => {
        event.currentTarget.closest("section")?.focus({ preventScroll: true });
        onRemove?.();
      }}
    />
  );
}
