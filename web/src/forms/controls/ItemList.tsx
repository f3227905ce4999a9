import { GripVertical } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { isWithin, problemOf, useEditing } from "../editing";
import styles from "../forms.module.css";
import { messages } from "../messages";
import { ProblemText, RemoveButton } from "./Section";

export interface Item {
  name: string;
  summary: ReactNode;
  details?: ReactNode;
  onRemove?: () => void;
}

interface ItemListProps {
  /** The key of the list in the document. */
  path: string;
  items: Item[];
  onMove: (from: number, to: number) => void;
}

export const moved = <T,>(items: T[], from: number, to: number): T[] =>
  items.toSpliced(from, 1).toSpliced(to, 0, items[from]!);

/** Rows that are put in order by their handles: by dragging, or with the arrow keys. */
export function ItemList({ path, items, onMove }: ItemListProps) {
  const t = useMessages(messages);
  const { problems } = useEditing();
  const list = useRef<HTMLOListElement>(null);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const [announcement, announce] = useState("");
  const move = (from: number, to: number) => {
    if (to === from || !items[to]) return;
    onMove(from, to);
    announce(t.moved(items[from]!.name, to + 1, items.length));
    list.current?.children[to]?.querySelector("button")?.focus();
  };
  const isOfItem = (other: string) => other.startsWith(`${path}[`);
  return (
    <>
      <ol ref={list} className={styles.items} hidden={items.length === 0}>
        {items.map(({ name, summary, details, onRemove }, place) => (
          <li
            key={place}
            data-path={`${path}[${place}]`}
            tabIndex={-1}
            className={classes(
              drag?.to === place && place !== drag.from && styles[place < drag.from ? "above" : "below"],
            )}
            onDragOver={(event) => {
              if (!drag) return;
              event.preventDefault();
              if (drag.to !== place) setDrag({ ...drag, to: place });
            }}
            onDrop={(event) => {
              if (!drag) return;
              event.preventDefault();
              move(drag.from, place);
            }}
          >
            <div className={styles.summary}>
              <Button
                small
                variant="quiet"
                className={styles.handle}
                icon={GripVertical}
                label={t.move(name)}
                draggable
                onDragStart={(event) => {
                  event.dataTransfer.setData("application/x-place", String(place));
                  event.dataTransfer.setDragImage(event.currentTarget.parentElement!, 12, 12);
                  setDrag({ from: place, to: place });
                }}
                onDragEnd={() => setDrag(undefined)}
                onKeyDown={(event) => {
                  const to = { ArrowUp: place - 1, ArrowDown: place + 1, Home: 0, End: items.length - 1 }[
                    event.key
                  ];
                  if (to === undefined) return;
                  event.preventDefault();
                  move(place, to);
                }}
              />
              {summary}
              <RemoveButton name={name} onRemove={onRemove} />
            </div>
            <ProblemText problem={problemOf(problems, (other) => isWithin(other, `${path}[${place}]`))} />
            {details && <div className={styles.details}>{details}</div>}
          </li>
        ))}
      </ol>
      <ProblemText problem={problemOf(problems, (other) => isWithin(other, path) && !isOfItem(other))} />
      <span className="for-screen-readers" aria-live="polite">
        {announcement}
      </span>
    </>
  );
}
