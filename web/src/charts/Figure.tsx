import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { useMessages } from "../i18n/language";
import { classes } from "../ui/classes";
import { Legend, Tooltip } from "./Entries";
import styles from "./Figure.module.css";
import type { Drawing, Mark } from "./kind";
import { messages } from "./messages";
import { Surface } from "./surface";
import { usePointing, type Handlers, type Pointing } from "./usePointing";

type Abilities = Record<"selects" | "opens" | "zooms", boolean>;

function hintsOf({ by, from }: Pointing, { selects, opens, zooms }: Abilities, t: typeof messages.en) {
  if (from !== undefined) return by === "keys" ? [t.enterZooms] : [];
  const hints = {
    mouse: [
      selects && t.clickFilters,
      opens && (selects ? t.rightClickOpens : t.clickOpens),
      zooms && t.dragZooms,
    ],
    touch: [selects ? t.tapFilters : opens && t.tapOpens],
    keys: [selects && t.enterFilters, opens && t.enterOpens, zooms && t.arrowsSpan],
  };
  return hints[by].filter((hint) => hint !== false);
}

const spoken = ({ title, entries }: Mark) =>
  [title, ...entries.map(({ label, text }) => `${label} ${text}`)].join("; ");

interface FigureProps extends Handlers {
  drawing: Drawing;
  name: string;
  hidesLegend?: boolean;
}

/** A drawing, with its legend and tooltip. `name` says what it shows. */
export function Figure({ drawing, name, hidesLegend, ...handlers }: FigureProps) {
  const t = useMessages(messages);
  const host = useRef<HTMLDivElement>(null);
  const surface = useRef<Surface>(null);
  const { pointing, leave, pointerEvents, keyEvents } = usePointing(
    drawing,
    () => surface.current!,
    handlers,
  );
  useLayoutEffect(() => {
    const made = new Surface(host.current!);
    surface.current = made;
    return () => made.dispose();
  }, []);
  useLayoutEffect(() => surface.current!.draw(drawing), [drawing]);
  const onScroll = useEffectEvent(() => pointing?.by !== "keys" && leave());
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("scroll", () => onScroll(), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);

  const mark = pointing && drawing.markAt(pointing.target.index, pointing.target.series);
  const selects = Boolean(handlers.onSelect && mark?.cell?.length);
  const opens = Boolean(handlers.onOpenRows && mark?.cell);
  const zooms = Boolean(handlers.onZoom && drawing.timeline);
  const [start, length] = pointing?.span ?? [];
  const shade = drawing.bands === "x" ? { left: start, width: length } : { top: start, height: length };
  return (
    <div className={classes(styles.figure, drawing.hasLegendBeside && styles.beside)}>
      {!hidesLegend && drawing.legend.length > 0 && (
        <Legend entries={drawing.legend} onSelect={handlers.onSelect} />
      )}
      {/* As an application, it gets the arrow keys from a screen reader. */}
      <div
        className={styles.scroller}
        role="application"
        aria-label={name}
        aria-description={t.arrowsRead}
        tabIndex={0}
        {...keyEvents}
      >
        <div
          aria-hidden
          data-plot
          className={classes(styles.plot, (selects || opens) && styles.active)}
          style={{ minHeight: drawing.leastHeight }}
          {...pointerEvents}
        >
          {pointing?.span && <div className={classes(styles.shade, "not-printed")} style={shade} />}
          <div ref={host} className={styles.host} />
        </div>
      </div>
      <p className="for-screen-readers" aria-live="polite">
        {mark && pointing.by === "keys" && spoken(mark)}
      </p>
      {mark && (
        <Tooltip
          mark={mark}
          hints={hintsOf(pointing, { selects, opens, zooms }, t)}
          x={pointing.x}
          y={pointing.y}
        />
      )}
    </div>
  );
}
