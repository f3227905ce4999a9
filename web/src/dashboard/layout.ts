import type { Chart, Tile } from "../api/types";

export type Place = NonNullable<Tile["layout"]>;

export const grid = { columns: 12, rowHeight: 40, gap: 12 };

const sizes: Partial<Record<Chart, Pick<Place, "w" | "h">>> = {
  number: { w: 4, h: 3 },
  text: { w: 12, h: 2 },
};

export const usualSize = (chart: Chart): Pick<Place, "w" | "h"> => sizes[chart] ?? { w: 6, h: 7 };

/** Room for its lines, at about two to a row of the grid. */
const textHeight = (text: string): number => Math.min(12, 1 + Math.ceil(text.split("\n").length / 2));

/** Shares out the columns that a row of tiles leaves empty. */
function widen(row: Place[]): void {
  row.forEach((place, at) => {
    place.w = grid.columns / row.length;
    place.x = at * place.w;
  });
}

/** A place for every tile. Those that have none follow the rest, in rows of tiles of one height. */
export function placeTiles(tiles: { chart: Chart; layout?: Place | null; text?: string | null }[]): Place[] {
  let bottom = Math.max(0, ...tiles.map(({ layout }) => (layout ? layout.y + layout.h : 0)));
  let row: Place[] = [];
  return tiles.map(({ chart, layout, text }) => {
    if (layout) return layout;
    const { w, h } = { ...usualSize(chart), ...(text && { h: textHeight(text) }) };
    if (row[0]?.h !== h || (row.length + 1) * w > grid.columns) {
      row = [];
      bottom += h;
    }
    const place = { x: 0, y: bottom - h, w, h };
    row.push(place);
    widen(row);
    return place;
  });
}
