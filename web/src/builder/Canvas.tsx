import { ChartColumn, LayoutDashboard, Type } from "lucide-react";
import { useId, useMemo } from "react";
import { GridLayout, useContainerWidth, type EventCallback } from "react-grid-layout";
import { grid } from "../dashboard/layout";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Row } from "../ui/Page";
import { EmptyState } from "../ui/States";
import { layoutOf, placesIn, sizeLimits, withPlaces } from "./arranging";
import styles from "./canvas.module.css";
import { CanvasTile } from "./CanvasTile";
import { gridId, useDropTarget } from "./dropping";
import { FilterStrip } from "./FilterStrip";
import { focusSettings } from "./Inspector";
import { Landing, usePointedSpot } from "./Landing";
import { messages } from "./messages";
import { useBoard } from "./useBoard";

const gridConfig = {
  cols: grid.columns,
  rowHeight: grid.rowHeight,
  margin: [grid.gap, grid.gap],
  containerPadding: [0, 0],
} as const;
// The hack adds an inline style sheet, which the content security policy refuses.
const dragConfig = { handle: `.${styles.handle}`, enableUserSelectHack: false };
const resizeConfig = { enableUserSelectHack: false };

function Tiles() {
  const t = useMessages(messages);
  const board = useBoard();
  const { tiles, places, selected, draft } = board;
  const { width, mounted, containerRef } = useContainerWidth({ measureBeforeMount: true });
  const helpId = useId();
  const layout = useMemo(() => layoutOf(places).map((item) => ({ ...item, ...sizeLimits })), [places]);
  const keep: EventCallback = (next, item) => {
    draft.change((now) => withPlaces(now, placesIn(next)));
    if (item) board.select(Number(item.i));
  };
  const place = selected === undefined ? undefined : places[selected];
  const spot = usePointedSpot(containerRef);
  const target = useDropTarget(gridId, {
    isInGrid: true,
    accepts: () => true,
    onDrop: (offer) => board.addTile(board.tileOf(offer), spot),
  });
  return (
    <div {...target} className={styles.scroller}>
      <div ref={containerRef} className={styles.grid}>
        {mounted && tiles.length > 0 && (
          <GridLayout
            {...{ width, layout, gridConfig, dragConfig, resizeConfig }}
            onDragStop={keep}
            onResizeStop={keep}
          >
            {tiles.map((tile, at) => (
              <div key={at}>
                <CanvasTile tile={tile} at={at} helpId={helpId} />
              </div>
            ))}
          </GridLayout>
        )}
        {target["data-drop"] === "over" && <Landing spot={spot} />}
        <p id={helpId} hidden>
          {t.keysHint}
        </p>
        <p aria-live="polite" className="for-screen-readers">
          {place && t.placed(place.x + 1, place.y + 1, place.w, place.h)}
        </p>
      </div>
    </div>
  );
}

export function Canvas() {
  const t = useMessages(messages);
  const board = useBoard();
  const target = useDropTarget("new tile", {
    accepts: () => true,
    onDrop: (offer) => board.addField(offer),
  });
  const addText = () => {
    board.addTile({ chart: "text" });
    focusSettings();
  };
  const adders = (
    <>
      <Button icon={ChartColumn} onClick={() => board.addTile({ chart: "table" })}>
        {t.addChart}
      </Button>
      <Button icon={Type} onClick={addText}>
        {t.addText}
      </Button>
    </>
  );
  return (
    <section
      aria-label={t.canvas}
      className={styles.canvas}
      onMouseDown={({ target }) => {
        const isOnNothing =
          target instanceof Element &&
          !target.matches(`.${styles.scroller}`) &&
          !target.closest("[role=group], button, .react-grid-item");
        if (isOnNothing) board.select(undefined);
      }}
    >
      <FilterStrip />
      <Tiles />
      <div {...target} className={styles.spare}>
        {board.tiles.length === 0 ? (
          <EmptyState icon={LayoutDashboard} title={t.blank} hint={t.blankHint}>
            {adders}
          </EmptyState>
        ) : (
          <>
            <p>{t.dropForNew}</p>
            <Row>{adders}</Row>
          </>
        )}
      </div>
    </section>
  );
}
