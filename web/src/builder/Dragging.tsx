import { DndContext, DragOverlay, MouseSensor, pointerWithin, TouchSensor } from "@dnd-kit/core";
import { useSensor, useSensors, type CollisionDetection } from "@dnd-kit/core";
import { useState, type ReactNode } from "react";
import { useMessages } from "../i18n/language";
import { gridId, type DropTarget } from "./dropping";
import { FieldIcon } from "./FieldList";
import { messages } from "./messages";
import styles from "./panels.module.css";
import type { Offer } from "./tileFields";

/** The grid takes what nothing on it takes. What has scrolled out of it takes nothing. */
const underPointer: CollisionDetection = (options) => {
  const hits = pointerWithin(options);
  const grid = hits.find((hit) => hit.id === gridId);
  const inner = hits.find((hit) => {
    const target = options.droppableContainers.find(({ id }) => id === hit.id)?.data.current as DropTarget;
    return hit !== grid && Boolean(target.isInGrid) === Boolean(grid);
  });
  return [inner ?? grid ?? []].flat();
};

const silent = () => undefined;
const announcements = { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent };

/** Dragging is for pointers. From the keyboard, a field is added by pressing it. */
export function Dragging({ children }: { children: ReactNode }) {
  const t = useMessages(messages);
  const [offer, setOffer] = useState<Offer>();
  const sensors = useSensors(
    useSensor(MouseSensor, { activationConstraint: { distance: 4 } }),
    useSensor(TouchSensor, { activationConstraint: { delay: 250, tolerance: 6 } }),
  );
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={underPointer}
      autoScroll={{ threshold: { x: 0, y: 0.08 } }}
      accessibility={{ announcements, screenReaderInstructions: { draggable: t.fieldsHint } }}
      onDragStart={({ active }) => setOffer(active.data.current as Offer)}
      onDragCancel={() => setOffer(undefined)}
      onDragEnd={({ over }) => {
        if (offer) (over?.data.current as DropTarget | undefined)?.onDrop(offer);
        setOffer(undefined);
      }}
    >
      {children}
      <DragOverlay dropAnimation={null}>
        {offer && (
          <div className={styles.dragged}>
            <FieldIcon {...offer} />
            <span>{offer.field.displayName}</span>
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
