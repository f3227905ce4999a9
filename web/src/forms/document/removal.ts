import { sameName } from "../../code/tokens";
import { keysOf, textOf } from "../../drafts/documents";
import { itemsOf, readColumn, readOrder, readScan, withKeys, withList, type Keys } from "./nodes";
import { listKeys, usesIn, type Section } from "./references";
import { isSame, resolveReference, type Scope, type Target } from "./scope";
import { joinTerms, splitTerms } from "./terms";

export interface Part {
  key: Section;
  place: number;
  item: unknown;
}

export interface Removal {
  document: Keys;
  /** What goes too, since it cannot work any longer. */
  followers: Part[];
}

const keys: Section[] = ["joins", "where", "time", ...listKeys];

function partsUnder(document: Keys, key: Section): Part[] {
  const items = key === "where" ? splitTerms(textOf(document.where)) : itemsOf(document, key);
  return items.map((item, place) => ({ key, place, item }));
}

export function describePart({ key, item }: Part): string {
  if (key === "joins") return readScan(item).alias;
  if (key === "orderBy") return readOrder(item).reference;
  const { label, name } = readColumn(item);
  return label || name;
}

function withOnly(document: Keys, key: Section, kept: Part[]): Keys {
  const items = kept.map(({ item }) => item);
  if (key === "where") return withKeys(document, { where: joinTerms(items.map(textOf)) || undefined });
  return withList(document, key, items);
}

/** `access` is never touched: if it named what goes, the draft has a problem there, and cannot be published. */
export function removal(
  document: Keys,
  scope: Scope,
  first: Pick<Part, "key" | "place"> | ((target: Target) => boolean),
): Removal {
  const usesOf = usesIn(document, scope);
  const parts = keys.flatMap((key) => partsUnder(document, key));
  const isFirst = ({ key, place }: Part) => "key" in first && key === first.key && place === first.place;
  const isLost = (target: Target) => typeof first === "function" && first(target);
  const needs = (part: Part, gone: Part): boolean => {
    const uses = usesOf(part.key, part.item);
    if (gone.key === "joins")
      return uses.some(({ alias = "" }) => sameName(alias, readScan(gone.item).alias));
    const { name, sql } = readColumn(gone.item);
    if (sql !== undefined) return uses.some((target) => isSame(target, { name }));
    // A field is still there when it is no dimension, but `time` and `last` must name one.
    const [moment] = usesOf("time", part.key === "time" ? part.item : keysOf(part.item).last);
    return gone.key === "dimensions" && isSame(moment, resolveReference(scope, name));
  };
  const gone = new Set(parts.filter((part) => isFirst(part) || usesOf(part.key, part.item).some(isLost)));
  for (const cause of gone) parts.filter((part) => needs(part, cause)).forEach((part) => gone.add(part));
  const keptUnder = (key: Section) => parts.filter((part) => part.key === key && !gone.has(part));
  const touched = [...new Set([...gone].map(({ key }) => key))];
  return {
    document: touched.reduce((done, key) => withOnly(done, key, keptUnder(key)), document),
    followers: parts.filter((part) => gone.has(part) && !isFirst(part)),
  };
}
