import { isMap, textOfValue } from "./documents";

// The server compares lists by position, so a tile that is deleted seems to change every tile after it.
// For a person to read, items are paired by what they are.

export interface Difference {
  path: string;
  /** `moved` is a list whose items have other places or sizes. */
  change: "added" | "removed" | "changed" | "moved";
  from?: unknown;
  to?: unknown;
}

export function titleOf(item: unknown): string | undefined {
  const title = isMap(item) ? (item.label ?? item.name ?? item.field ?? item.dataset) : item;
  return typeof title === "string" ? title : undefined;
}

const unplaced = (item: unknown): unknown => (isMap(item) ? { ...item, layout: undefined } : item);
const layoutOf = (item: unknown): string => textOfValue(isMap(item) ? item.layout : undefined);

/** For each item of `to`, its place in `from`: of one that is equal, has its title, or has its place. */
function pairs(from: unknown[], to: unknown[]): (number | undefined)[] {
  const partners: (number | undefined)[] = to.map(() => undefined);
  const marks = [
    (item: unknown) => textOfValue(unplaced(item)),
    (item: unknown) => (isMap(item) ? item.name : item),
    titleOf,
    (_: unknown, place: number) => place,
  ];
  for (const markOf of marks) {
    const taken = new Set(partners);
    const free = Map.groupBy(
      from.keys().filter((place) => !taken.has(place)),
      (place): unknown => markOf(from[place], place),
    );
    free.delete(undefined);
    to.forEach((item, place) => (partners[place] ??= free.get(markOf(item, place))?.shift()));
  }
  return partners;
}

function listDifferences(from: unknown[], to: unknown[], path: string): Difference[] {
  const partners = pairs(from, to);
  const kept = partners.filter((place) => place !== undefined);
  const isKept = new Set(kept);
  const isReordered = kept.some((place, at) => at > 0 && place < kept[at - 1]!);
  const isMoved = partners.some(
    (place, at) => place !== undefined && layoutOf(from[place]) !== layoutOf(to[at]),
  );
  return [
    ...from.flatMap((item, place) =>
      isKept.has(place) ? [] : differencesBetween(item, undefined, `${path}[${place}]`),
    ),
    ...partners.flatMap((place, at) =>
      differencesBetween(
        place === undefined ? undefined : unplaced(from[place]),
        unplaced(to[at]),
        `${path}[${at}]`,
      ),
    ),
    ...(isReordered || isMoved ? [{ path, change: "moved" as const }] : []),
  ];
}

export function differencesBetween(from: unknown, to: unknown, path = ""): Difference[] {
  if (textOfValue(from) === textOfValue(to) || path === "kind" || path === "name") return [];
  const [before = [], after = []] = [from, to];
  if (Array.isArray(before) && Array.isArray(after)) return listDifferences(before, after, path);
  if (from === undefined) return [{ path, change: "added", to }];
  if (to === undefined) return [{ path, change: "removed", from }];
  if (!isMap(from) || !isMap(to)) return [{ path, change: "changed", from, to }];
  return Object.keys({ ...from, ...to }).flatMap((key) =>
    differencesBetween(from[key], to[key], path ? `${path}.${key}` : key),
  );
}
