import { Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import styles from "./parts.module.css";

interface EntriesProps<Entry> {
  entries: Entry[];
  onChange: (entries: Entry[]) => void;
  /** What each is called, before its number. */
  noun: string;
  addLabel: string;
  blank: Entry;
  children: (entry: Entry, onChange: (entry: Entry) => void) => ReactNode;
}

/** A part of a form that repeats. */
export function Entries<Entry>({ entries, onChange, noun, addLabel, blank, children }: EntriesProps<Entry>) {
  const t = useMessages(common);
  // A removal moves entries to other places, so what was half typed in each place is let go.
  const [removals, setRemovals] = useState(0);
  const remove = (place: number) => {
    setRemovals(removals + 1);
    onChange(entries.toSpliced(place, 1));
  };
  return (
    <div className={styles.entries}>
      {entries.map((entry, place) => (
        <div
          key={`${removals} ${place}`}
          role="group"
          aria-label={`${noun} ${place + 1}`}
          className={styles.entry}
        >
          <div className={styles.fields}>
            {children(entry, (next) => onChange(entries.with(place, next)))}
          </div>
          <Button variant="quiet" icon={Trash2} label={t.remove} onClick={() => remove(place)} />
        </div>
      ))}
      <Button small icon={Plus} onClick={() => onChange([...entries, blank])}>
        {addLabel}
      </Button>
    </div>
  );
}

/** Fields side by side, as many as fit. */
export function Fields({ children }: { children: ReactNode }) {
  return <div className={styles.fields}>{children}</div>;
}
