import { createContext, use, useMemo } from "react";
import type { Model } from "../api/types";
import type { Draft } from "../drafts/useDraft";
import { useMessages } from "../i18n/language";
import { useUrlState } from "../routing/location";
import { toast } from "../ui/Toast";
import { placesOf, withCopy, withoutTile, withTile, withTileChanged, type Spot } from "./arranging";
import { mostTiles, pruned, tilesOf, type DashboardDocument, type TileDocument } from "./document";
import { messages } from "./messages";
import { accepts, withField, type Offer } from "./tileFields";

/** The draft as tiles, the one that is selected, and what can be done to them. */
export function useBoardOf(draft: Draft<DashboardDocument>, models: Model[], model: Model) {
  const t = useMessages(messages);
  const { document, change } = draft;
  const { tiles, places } = useMemo(
    () => ({ tiles: tilesOf(document), places: placesOf(document) }),
    [document],
  );
  const [wanted, setWanted] = useUrlState<number | null>("tile", null);
  const selected = wanted !== null && tiles[wanted] ? wanted : undefined;
  const select = (at: number | undefined) => setWanted(at ?? null, { replace: true });

  /** One that the user may not see has no fields. */
  const modelNamed = (name = model.name): Model =>
    models.find((each) => each.name === name) ?? { ...model, name, time: null, dimensions: [], measures: [] };

  function grow(next: DashboardDocument) {
    if (tiles.length >= mostTiles) return toast(t.full(mostTiles));
    change(next);
    select(tiles.length);
  }

  function changeTile(at: number, tile: TileDocument, typingIn?: string) {
    if (tile === tiles[at]) toast(t.alreadyThere);
    else change((now) => withTileChanged(now, at, tile), typingIn && `${at} ${typingIn}`);
  }

  const otherModelOf = (offer: Offer) => (offer.model === model.name ? undefined : offer.model);

  const tileOf = (offer: Offer): TileDocument =>
    withField(pruned({ chart: "table", model: otherModelOf(offer) }), offer, modelNamed(offer.model));

  /** With no tile, makes one. */
  function addField(offer: Offer, at?: number) {
    const tile = at === undefined ? undefined : tiles[at];
    if (at === undefined || !tile || !accepts(tile, offer, modelNamed(tile.model))) {
      return grow(withTile(document, tileOf(offer)));
    }
    const target =
      (tile.dimensions ?? tile.measures ?? tile.criteria) ? tile : { ...tile, model: otherModelOf(offer) };
    changeTile(at, withField(target, offer, modelNamed(target.model)));
    select(at);
  }

  return {
    draft,
    document,
    models,
    model,
    tiles,
    places,
    selected,
    select,
    modelNamed,
    changeTile,
    addField,
    tileOf,
    addTile: (tile: TileDocument, spot?: Spot) => grow(withTile(document, tile, { spot })),
    duplicate: (at: number) => grow(withCopy(document, at)),
    remove: (at: number) => {
      select(undefined);
      change(withoutTile(document, at));
    },
  };
}

export type Board = ReturnType<typeof useBoardOf>;

export const BoardContext = createContext<Board | null>(null);
export const useBoard = (): Board => use(BoardContext)!;

/** What the parts of a tile's settings are given. */
export interface TileEditing {
  tile: TileDocument;
  model: Model;
  onChange: (tile: TileDocument, typingIn?: string) => void;
}
