import { GripHorizontal } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent } from "react";
import { useLanguage, useMessages } from "../i18n/language";
import { classes } from "../ui/classes";
import { moved, resized, withPlaces, type Step } from "./arranging";
import styles from "./canvas.module.css";
import type { TileDocument } from "./document";
import { useDropTarget } from "./dropping";
import { focusSettings } from "./Inspector";
import { titleOf } from "./labels";
import { LiveTile } from "./LiveTile";
import { messages } from "./messages";
import { accepts } from "./tileFields";
import { useBoard } from "./useBoard";

const steps: Record<string, Step> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function CanvasTile({ tile, at, helpId }: { tile: TileDocument; at: number; helpId: string }) {
  const t = useMessages(messages);
  const board = useBoard();
  const { draft, document, places } = board;
  const title = titleOf(tile, board, useLanguage());
  const isSelected = board.selected === at;
  const { layout, ...unplaced } = tile;
  const target = useDropTarget(`tile ${at}`, {
    isInGrid: true,
    accepts: (offer) => accepts(tile, offer, board.modelNamed(tile.model)),
    onDrop: (offer) => board.addField(offer, at),
  });
  const handle = useRef<HTMLButtonElement>(null);
  const { y: top, h: height } = places[at] ?? {};
  useEffect(() => {
    // After the grid has placed it, which it does a frame later.
    const reveal = () => handle.current?.parentElement?.scrollIntoView({ block: "nearest" });
    const timer = isSelected && !handle.current?.matches(":hover") ? setTimeout(reveal, 60) : undefined;
    return () => clearTimeout(timer);
  }, [isSelected, top, height]);

  function onKeyDown(event: KeyboardEvent) {
    const step = steps[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Delete" || event.key === "Backspace") return board.remove(at);
    if (!step) return;
    event.preventDefault();
    board.select(at);
    draft.change(withPlaces(document, (event.shiftKey ? resized : moved)(places, at, step)), `${at} place`);
  }

  return (
    <div
      {...target}
      role="group"
      aria-label={title}
      className={classes(styles.tile, isSelected && styles.selected)}
      onClick={({ currentTarget }) => {
        board.select(at);
        if (!currentTarget.matches(":focus-within")) handle.current?.focus({ preventScroll: true });
      }}
    >
      <button
        ref={handle}
        type="button"
        className={styles.handle}
        aria-label={t.arrange(title)}
        aria-describedby={helpId}
        aria-pressed={isSelected}
        onKeyDown={onKeyDown}
        onClick={(event) => event.detail === 0 && focusSettings()}
        onDoubleClick={focusSettings}
      >
        <GripHorizontal />
      </button>
      <LiveTile
        name={draft.name}
        frame={{ model: board.model.name, filters: document.filters }}
        tile={unplaced}
        at={at}
      />
    </div>
  );
}
