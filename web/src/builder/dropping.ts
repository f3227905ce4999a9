import { useDndContext, useDroppable } from "@dnd-kit/core";
import type { Offer } from "./tileFields";

export const gridId = "grid";

export interface DropTarget {
  /** It is the grid of tiles, or scrolls with it. */
  isInGrid?: boolean;
  accepts: (offer: Offer) => boolean;
  onDrop: (offer: Offer) => void;
}

/** Props for an element that takes fields. Its `data-drop` is `ready` or `over` during a drag that it would take. */
export function useDropTarget(id: string, target: DropTarget) {
  const offer = useDndContext().active?.data.current as Offer | undefined;
  const isReady = offer?.field !== undefined && target.accepts(offer);
  const onDrop = (dropped: Offer) => target.accepts(dropped) && target.onDrop(dropped);
  const { setNodeRef, isOver } = useDroppable({ id, data: { ...target, onDrop } });
  return { ref: setNodeRef, "data-drop": isReady ? (isOver ? "over" : "ready") : undefined };
}
