import { useLayoutEffect, useRef, useState, type CSSProperties, type MouseEvent } from "react";
import { useMessages } from "../i18n/language";
import { classes } from "../ui/classes";
import { Legend, Tooltip } from "./Entries";
import styles from "./Figure.module.css";
import type { Drawing } from "./kind";
import { messages } from "./messages";
import type { ChartProps } from "./props";
import { Surface, type Target } from "./surface";

/** The pointer must travel so many pixels before a press is a drag. */
const SLOP = 6;

interface FigureProps extends Pick<ChartProps, "hidesLegend" | "onSelect" | "onZoom" | "onOpenRows"> {
  drawing: Drawing;
  name: string;
}

interface Pointing {
  x: number;
  y: number;
  target?: Target;
  shade?: CSSProperties;
}

/** A drawing, with its legend and tooltip, and what the pointer does to it. */
export function Figure({ drawing, name, hidesLegend, onSelect, onZoom, onOpenRows }: FigureProps) {
  const t = useMessages(messages);
  const host = useRef<HTMLDivElement>(null);
  const surface = useRef<Surface>(null);
  const pressedAt = useRef<number>(undefined);
  const [pointing, setPointing] = useState<Pointing & { drawing: Drawing }>();
  useLayoutEffect(() => {
    const made = new Surface(host.current!);
    surface.current = made;
    return () => made.dispose();
  }, []);
  useLayoutEffect(() => surface.current!.draw(drawing), [drawing]);

  const timeline = onZoom && drawing.timeline;
  const markOf = (target?: Target) => target && drawing.markAt(target.index, target.series);

  function locate({ clientX, clientY }: MouseEvent): { target?: Target; dragged?: [number, number] } {
    const { left, top } = host.current!.getBoundingClientRect();
    const from = pressedAt.current;
    if (!timeline || from === undefined || Math.abs(clientX - from) < SLOP) {
      return { target: surface.current!.targetAt(clientX - left, clientY - top) };
    }
    const periodAt = (x: number) =>
      Math.max(0, Math.min(surface.current!.bandAt(x - left), timeline.starts.length - 1));
    return { dragged: [periodAt(Math.min(from, clientX)), periodAt(Math.max(from, clientX))] };
  }

  function point(event: MouseEvent): void {
    const { target, dragged } = locate(event);
    const bands = dragged ?? (drawing.bands && target && markOf(target) && [target.index, target.index]);
    const [start, length] = bands ? surface.current!.spanOf(bands[0], bands[1]) : [];
    const shade = drawing.bands === "x" ? { left: start, width: length } : { top: start, height: length };
    setPointing({ x: event.clientX, y: event.clientY, target, shade: bands && shade, drawing });
  }

  function click(event: MouseEvent): void {
    const { target, dragged } = locate(event);
    pressedAt.current = undefined;
    const mark = markOf(target);
    if (dragged && timeline) {
      const { starts, ...dimension } = timeline;
      const [first, last] = [starts[dragged[0]], starts[dragged[1]]];
      if (first && last) onZoom(first, last, dimension);
      setPointing(undefined);
    } else if (onSelect && mark?.cell?.length) onSelect(mark.cell);
    else openRows(event);
  }

  function openRows(event: MouseEvent): void {
    const mark = markOf(locate(event).target);
    if (!onOpenRows || !mark?.cell) return;
    event.preventDefault();
    setPointing(undefined);
    onOpenRows(mark.cell, mark.measure);
  }

  const current = pointing?.drawing === drawing ? pointing : undefined;
  const mark = markOf(current?.target);
  const selects = Boolean(onSelect && mark?.cell?.length);
  const opens = Boolean(onOpenRows && mark?.cell);
  const hints = [
    selects && t.clickFilters,
    opens && (selects ? t.rightClickOpens : t.clickOpens),
    timeline && t.dragZooms,
  ];
  return (
    <div className={classes(styles.figure, drawing.hasLegendBeside && styles.beside)}>
      {!hidesLegend && drawing.legend.length > 0 && <Legend entries={drawing.legend} onSelect={onSelect} />}
      <div className={styles.scroller} role="img" aria-label={name} tabIndex={drawing.leastHeight && 0}>
        <div
          className={classes(styles.plot, (selects || opens) && styles.active)}
          style={{ minHeight: drawing.leastHeight }}
          onPointerDown={(event) => {
            pressedAt.current = event.button === 0 ? event.clientX : undefined;
          }}
          onPointerMove={(event) => {
            if (event.buttons !== 1) pressedAt.current = undefined;
            if (locate(event).dragged) event.currentTarget.setPointerCapture(event.pointerId);
          }}
          onMouseMove={point}
          onMouseLeave={() => setPointing(undefined)}
          onClick={click}
          onContextMenu={openRows}
        >
          {current?.shade && <div className={classes(styles.shade, "not-printed")} style={current.shade} />}
          <div ref={host} className={styles.host} />
        </div>
      </div>
      {current && mark && (
        <Tooltip
          mark={mark}
          hints={hints.filter((hint) => typeof hint === "string")}
          x={current.x}
          y={current.y}
        />
      )}
    </div>
  );
}
