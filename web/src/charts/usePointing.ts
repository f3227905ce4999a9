import { useRef, useState, type ComponentProps, type KeyboardEvent, type MouseEvent } from "react";
import type { Drawing } from "./kind";
import type { ChartProps } from "./props";
import type { Surface, Target } from "./surface";

/** The pointer must travel so many pixels before a press is a drag. */
const SLOP = 6;
const steps: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export type Handlers = Pick<ChartProps, "onSelect" | "onZoom" | "onOpenRows">;

export interface Pointing {
  by: "mouse" | "touch" | "keys";
  target: Target;
  /** The period at which a drag began. */
  from?: number;
  /** In the window. */
  x: number;
  y: number;
  /** Of the bands from there to the target, in pixels. */
  span?: [start: number, length: number];
}

/** What the mouse, a finger or the keyboard points at in a drawing, and the events that tell it. */
export function usePointing(drawing: Drawing, surface: () => Surface, handlers: Handlers) {
  const { onSelect, onZoom, onOpenRows } = handlers;
  const press = useRef<{ x: number; isTouch: boolean }>(undefined);
  const [held, hold] = useState<Pointing & { count: number }>();
  const pointing = held?.count === drawing.count ? held : undefined;
  const timeline = onZoom && drawing.timeline;
  const periodNear = (index: number) => Math.max(0, Math.min(index, timeline!.starts.length - 1));
  const leave = () => hold(undefined);

  function point(next: Pointing | undefined): void {
    if (!next) return leave();
    const { index } = next.target;
    const span = drawing.bands && surface().spanOf(next.from ?? index, index);
    hold({ ...next, span, count: drawing.count });
  }

  function locate(
    { clientX: x, clientY: y }: MouseEvent,
    by: Pointing["by"] = "mouse",
  ): Pointing | undefined {
    const start = press.current?.x ?? x;
    if (timeline && Math.abs(x - start) >= SLOP) {
      const [from, index] = [start, x].map((at) => periodNear(surface().bandAt(at, y)));
      return { by, x, y, from, target: { index: index! } };
    }
    const target = surface().targetAt(x, y);
    return target && drawing.markAt(target.index, target.series) && { by, x, y, target };
  }

  /** Whether there was anything to do. */
  function act({ target, from }: Pointing, wantsRows: boolean): boolean {
    const mark = drawing.markAt(target.index, target.series);
    if (from !== undefined && timeline) {
      const { starts, ...dimension } = timeline;
      onZoom(starts[Math.min(from, target.index)]!, starts[Math.max(from, target.index)]!, dimension);
    } else if (!wantsRows && onSelect && mark?.cell?.length) {
      onSelect(mark.cell);
      return true;
    } else if (onOpenRows && mark?.cell) onOpenRows(mark.cell, mark.measure);
    else return false;
    leave();
    return true;
  }

  function click(event: MouseEvent): void {
    const isTouch = press.current?.isTouch;
    const next = locate(event, isTouch ? "touch" : "mouse");
    press.current = undefined;
    // A finger cannot hover, so its first tap only shows the values.
    if (!next || (isTouch && next.target.index !== pointing?.target.index)) point(next);
    else act(next, false);
  }

  function indexAfter(key: string): number | undefined {
    const step = key === "Home" ? 1 : key === "End" ? -1 : steps[key];
    if (step === undefined) return undefined;
    const edge = step > 0 ? 0 : drawing.count - 1;
    let index = pointing && key in steps ? pointing.target.index + step : edge;
    for (; index >= 0 && index < drawing.count; index += step) if (drawing.markAt(index)) return index;
    return pointing?.target.index;
  }

  function type(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const index = indexAfter(event.key);
    if (index !== undefined) {
      const spans = event.shiftKey && timeline && pointing;
      const target = { index: spans ? periodNear(index) : index };
      const from = spans ? periodNear(pointing.from ?? pointing.target.index) : undefined;
      point({ by: "keys", target, from, ...surface().reveal(target.index) });
    } else if (pointing && (event.key === "Enter" || event.key === " ")) act(pointing, event.shiftKey);
    else if (pointing && event.key === "Escape") leave();
    else return;
    event.preventDefault();
  }

  const pointerEvents: ComponentProps<"div"> = {
    onPointerDown: ({ button, clientX, pointerType }) => {
      press.current = button === 0 ? { x: clientX, isTouch: pointerType === "touch" } : undefined;
    },
    onPointerMove: (event) => {
      if (event.buttons !== 1) press.current = undefined;
      if (locate(event)?.from !== undefined) event.currentTarget.setPointerCapture(event.pointerId);
    },
    // This comes after the drawing has learnt what is under the pointer.
    onMouseMove: (event) => press.current?.isTouch || point(locate(event)),
    onMouseLeave: () => pointing?.by === "mouse" && leave(),
    onClick: click,
    onContextMenu: (event) => {
      const here = locate(event);
      if (here && act(here, true)) event.preventDefault();
    },
  };
  return { pointing, leave, pointerEvents, keyEvents: { onKeyDown: type, onBlur: leave } };
}
