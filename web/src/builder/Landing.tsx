import { useDndContext } from "@dnd-kit/core";
import { useEffect, useState, type RefObject } from "react";
import { grid } from "../dashboard/layout";
import { freePlace, sizeOf, type Spot } from "./arranging";
import styles from "./canvas.module.css";
import type { Offer } from "./tileFields";
import { useBoard } from "./useBoard";

const rowPitch = grid.rowHeight + grid.gap;

/** Where in the grid the pointer is, while it drags a field. */
export function usePointedSpot(element: RefObject<HTMLElement | null>): Spot | undefined {
  const isDragging = useDndContext().active !== null;
  const [spot, setSpot] = useState<Spot>();
  useEffect(() => {
    if (!isDragging) return;
    const follow = ({ clientX, clientY }: PointerEvent) => {
      const { left, top, width } = element.current!.getBoundingClientRect();
      setSpot({ x: ((clientX - left) / width) * grid.columns, y: (clientY - top) / rowPitch });
    };
    addEventListener("pointermove", follow);
    return () => removeEventListener("pointermove", follow);
  }, [isDragging, element]);
  return spot;
}

/** The outline of the tile that the dragged field would make. */
export function Landing({ spot }: { spot: Spot | undefined }) {
  const board = useBoard();
  const offer = useDndContext().active?.data.current as Offer;
  const { x, y, w, h } = freePlace(sizeOf(board.tileOf(offer)), board.places, spot);
  const across = (columns: number) => `(100% + ${grid.gap}px) * ${columns / grid.columns}`;
  const style = {
    left: `calc(${across(x)})`,
    width: `calc(${across(w)} - ${grid.gap}px)`,
    top: y * rowPitch,
    height: h * rowPitch - grid.gap,
  };
  return <div className={styles.landing} style={style} />;
}
