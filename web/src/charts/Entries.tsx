import { useLayoutEffect, useRef, type CSSProperties } from "react";
import { classes } from "../ui/classes";
import styles from "./Figure.module.css";
import type { Entry, Mark } from "./kind";
import type { Cell } from "./props";

function EntryText({ label, text, colour, isDashed }: Entry) {
  return (
    <>
      <i
        className={classes(styles.swatch, isDashed && styles.dashed)}
        style={{ "--colour": colour } as CSSProperties}
      />
      <span className={styles.label}>{label}</span>
      {text && <b>{text}</b>}
    </>
  );
}

export function Legend({ entries, onSelect }: { entries: Entry[]; onSelect?: (cell: Cell) => void }) {
  const hasPicked = entries.some((entry) => entry.isFaded);
  return (
    <div className={styles.legend}>
      {entries.map((entry, place) => {
        const { cell, isFaded, label } = entry;
        const looks = { className: classes(styles.entry, isFaded && styles.faded), title: label };
        return onSelect && cell ? (
          <button
            key={place}
            type="button"
            {...looks}
            aria-pressed={hasPicked && !isFaded}
            onClick={() => onSelect(cell)}
          >
            <EntryText {...entry} />
          </button>
        ) : (
          <div key={place} {...looks}>
            <EntryText {...entry} />
          </div>
        );
      })}
    </div>
  );
}

const GAP = 14;

/** Beside a point of the window, above everything else, and never outside the window. */
export function Tooltip({ mark, hints, x, y }: { mark: Mark; hints: string[]; x: number; y: number }) {
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = panel.current!;
    element.togglePopover(true);
    const place = (at: number, size: number, room: number) =>
      `${Math.max(4, at + GAP + size < room ? at + GAP : at - GAP - size)}px`;
    const [left, top] = [
      place(x, element.offsetWidth, innerWidth),
      place(y, element.offsetHeight, innerHeight),
    ];
    element.style.translate = `${left} ${top}`;
  });
  return (
    <div ref={panel} popover="manual" role="tooltip" className={classes(styles.tooltip, "not-printed")}>
      <strong>{mark.title}</strong>
      {mark.entries.map((entry, place) => (
        <div key={place} className={styles.entry}>
          <EntryText {...entry} />
        </div>
      ))}
      {hints.length > 0 && <small>{hints.join(" · ")}</small>}
    </div>
  );
}
