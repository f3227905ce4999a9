import { cloneLayout, collides, moveElement, verticalCompactor, type Layout } from "react-grid-layout/core";
import { subjectsOf } from "../charts/shape";
import { grid, placeTiles, usualSize, type Place } from "../dashboard/layout";
import { isMap, isSameValue, listOf } from "../drafts/documents";
import { pruned, readTile, tilesOf, type DashboardDocument, type TileDocument } from "./document";

// Tiles, and their places. The first change of a place writes down every tile's, so that none jumps.

type Size = Pick<Place, "w" | "h">;

export const sizeLimits = { minW: 2, minH: 2, maxH: 100 };

const narrowestFit = 4;

/** Numbers stand side by side, so each needs its own room. */
export function sizeOf(tile: TileDocument): Size {
  const { w, h } = usualSize(tile.chart);
  const numbers = tile.chart === "number" ? new Set(subjectsOf(tile.measures ?? [])).size : 1;
  return { w: Math.min(grid.columns, w * Math.max(1, numbers)), h };
}

export const layoutOf = (places: Place[]): Layout => places.map((place, at) => ({ ...place, i: String(at) }));

export const placesIn = (layout: Layout): Place[] =>
  layout.toSorted((a, b) => Number(a.i) - Number(b.i)).map(({ x, y, w, h }) => ({ x, y, w, h }));

const packed = (layout: Layout): Place[] => placesIn(verticalCompactor.compact(layout, grid.columns));

export const placesOf = (document: DashboardDocument): Place[] =>
  packed(layoutOf(placeTiles(tilesOf(document))));

const isFree = (place: Place, taken: Place[]): boolean =>
  !layoutOf(taken).some((other) => collides(other, { ...place, i: "new" }));

/** Where there is room, in reading order. There always is at the bottom. */
function freePlaces(size: Size, taken: Place[]): Place[] {
  const tops = [0, ...taken.map(({ y, h }) => y + h)].sort((a, b) => a - b);
  const lefts = Array.from({ length: grid.columns - size.w + 1 }, (_, x) => x);
  const candidates = tops.flatMap((y) => lefts.map((x) => ({ x, y, w: size.w, h: size.h })));
  return candidates.filter((place) => isFree(place, taken));
}

/** A point of the grid, in columns and rows. */
export type Spot = Pick<Place, "x" | "y">;

const covers = ({ x, y, w, h }: Place, spot: Spot): boolean =>
  x <= spot.x && spot.x < x + w && y <= spot.y && spot.y < y + h;

/** Over `spot`, narrowed if it must be, and as far up and left as it goes. Failing that, in the first gap. */
export function freePlace(size: Size, taken: Place[], spot?: Spot): Place {
  for (let w = size.w; spot && w >= Math.min(size.w, narrowestFit); w--) {
    const place = freePlaces({ w, h: size.h }, taken).find((each) => covers(each, spot));
    if (place) return place;
  }
  return freePlaces(size, taken)[0]!;
}

function arranged(document: DashboardDocument, tiles: unknown[], places: Place[]): DashboardDocument {
  const settled = packed(layoutOf(places));
  const placed = tiles.map((tile, at) => ({ ...(isMap(tile) ? tile : readTile(tile)), layout: settled[at] }));
  return pruned({ ...document, tiles: placed });
}

export const withPlaces = (document: DashboardDocument, places: Place[]): DashboardDocument =>
  isSameValue(places, placesOf(document)) ? document : arranged(document, listOf(document.tiles), places);

/** It becomes the last. */
export function withTile(
  document: DashboardDocument,
  tile: TileDocument,
  { size = sizeOf(tile), spot }: { size?: Size; spot?: Spot } = {},
) {
  const places = placesOf(document);
  return arranged(document, [...listOf(document.tiles), tile], [...places, freePlace(size, places, spot)]);
}

export const withCopy = (document: DashboardDocument, at: number): DashboardDocument =>
  withTile(document, listOf(document.tiles)[at] as TileDocument, { size: placesOf(document)[at] });

export const withoutTile = (document: DashboardDocument, at: number): DashboardDocument =>
  arranged(document, listOf(document.tiles).toSpliced(at, 1), placesOf(document).toSpliced(at, 1));

/** A tile that nobody has resized takes the usual size of what it now shows. */
export function withTileChanged(document: DashboardDocument, at: number, tile: TileDocument) {
  const before = readTile(listOf(document.tiles)[at]);
  const tiles = listOf(document.tiles).with(at, pruned(tile));
  const places = placesOf(document);
  const { x, y, ...size } = places[at]!;
  const usual = sizeOf(tile);
  const isAsBefore = isSameValue(usual, sizeOf(before));
  if (isAsBefore || (before.layout && !isSameValue(size, sizeOf(before)))) return { ...document, tiles };
  const others = places.toSpliced(at, 1);
  const inPlace = { x, y, ...usual };
  const fits = x + usual.w <= grid.columns && isFree(inPlace, others);
  return arranged(
    document,
    tiles,
    places.with(
      at,
      fits ? inPlace : freePlace(usual, others, tile.chart === before.chart ? undefined : { x, y }),
    ),
  );
}

export type Step = [across: number, down: number];

const within = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

export function resized(places: Place[], at: number, [across, down]: Step): Place[] {
  const { x, y, w, h } = places[at]!;
  const size = {
    w: within(w + across, Math.min(w, sizeLimits.minW), grid.columns - x),
    h: within(h + down, Math.min(h, sizeLimits.minH), sizeLimits.maxH),
  };
  return packed(layoutOf(places.with(at, { x, y, ...size })));
}

/** Tiles float up, so a step up or down goes as far as it takes to pass another tile. */
export function moved(places: Place[], at: number, [across, down]: Step): Place[] {
  const { x, y, w } = places[at]!;
  const farthest = down === 0 ? 1 : 2 * sizeLimits.maxH;
  for (let distance = 1; distance <= farthest; distance++) {
    const layout = cloneLayout(layoutOf(places));
    const to = [within(x + across, 0, grid.columns - w), Math.max(0, y + down * distance)] as const;
    const next = packed(moveElement(layout, layout[at]!, ...to, true, false, "vertical", grid.columns));
    if (down === 0 || Math.sign(next[at]!.y - y) === down) return next;
  }
  return places;
}
