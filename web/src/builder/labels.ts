import type { Field } from "../api/types";
import { messages as chartMessages } from "../charts/messages";
import { subjectsOf } from "../charts/shape";
import type { Language } from "../i18n/language";
import { dimensionOf, measureOf } from "../query/choices";
import { dimensionLabel, measureLabel } from "../query/labels";
import type { TileDocument } from "./document";
import { messages } from "./messages";
import { idsIn, type Well } from "./tileFields";
import type { Board } from "./useBoard";

export interface Shown {
  id: string;
  label: string;
  /** Undefined if the model has lost it. */
  field?: Field;
}

/** What is in one of a tile's wells. */
export function shownIn(tile: TileDocument, well: Well, board: Board, language: Language): Shown[] {
  const ids = idsIn(tile, well, board.modelNamed(tile.model));
  return (tile[well] ?? []).map((choice, place) => {
    const { name, model = tile.model } = measureOf(choice);
    const field = board.modelNamed(model)[well].find((each) => each.fieldId === name);
    const named = field ?? { displayName: name };
    const label =
      well === "dimensions"
        ? dimensionLabel(named, dimensionOf(choice).grain, language)
        : measureLabel(named, choice, language);
    return { id: ids[place]!, label, field };
  });
}

export function titleOf(tile: TileDocument, board: Board, language: Language): string {
  const labelsIn = (well: Well) => shownIn(tile, well, board, language).map(({ label }) => label);
  const subjects = subjectsOf(tile.measures ?? []);
  const measures = labelsIn("measures").filter((_, place) => subjects[place] === place);
  const byFields = chartMessages[language].describe(measures, labelsIn("dimensions"));
  const byKind = tile.chart === "text" ? chartMessages[language].names.text : messages[language].emptyTile;
  return tile.label ?? (byFields || byKind);
}
