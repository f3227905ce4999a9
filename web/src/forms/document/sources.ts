import type { Dataset } from "../../code/datasets";
import { sameName, sqlOf } from "../../code/tokens";
import { isMap, listOf } from "../../drafts/documents";
import { freeName, withItem, withKeys, withList, type Keys } from "./nodes";
import { respelled, withName } from "./references";
import { removal, type Removal } from "./removal";
import { fieldsOf, named, type Scope, type Target } from "./scope";
import type { Suggestion } from "./suggestions";
import { joinTerms } from "./terms";

/** Policies keep `user` for themselves. */
export const takenAliases = (sources: Scope["sources"]): string[] => [
  "user",
  ...sources.map(({ alias }) => alias),
];

/** The keys of `from` or of a join. */
export const scanKeys = (dataset: string, alias: string): Keys => ({
  dataset,
  as: alias === dataset ? undefined : alias,
});

export function fromNode(dataset: string, alias: string, old?: unknown): unknown {
  const keys = withKeys(old, scanKeys(dataset, alias));
  return Object.keys(keys).length === 1 ? dataset : keys;
}

/** Keeps what names mean: a bare field gets its alias, and a computed column that SQL would lose another name. */
function withRoomFor(document: Keys, scope: Scope, arriving: Target[]): Keys {
  const shadowed = new Set<string>();
  const qualified = respelled(document, scope, (target, isBare, isInSql) => {
    if (!isBare || !named(arriving, target.name)) return undefined;
    if (isInSql && scope.computed.includes(target)) shadowed.add(target.name);
    return target.alias === undefined ? undefined : target;
  });
  const taken = [...arriving, ...scope.fields, ...scope.computed, ...scope.measures].map(({ name }) => name);
  return [...shadowed].reduce((done, name) => withName(done, scope, name, freeName(name, taken)), qualified);
}

export function withJoin(document: Keys, scope: Scope, dataset: Dataset, suggestion?: Suggestion): Keys {
  const alias = freeName(dataset.name, takenAliases(scope.sources));
  const arriving = fieldsOf({ alias, dataset: dataset.name, described: dataset });
  const clear = withRoomFor(document, scope, arriving);
  const terms = (suggestion?.pairs ?? []).map(({ own, other }) =>
    own ? `${sqlOf({ alias, name: own })} = ${sqlOf({ alias: suggestion?.to, name: other })}` : "",
  );
  const join = withKeys({}, { ...scanKeys(dataset.name, alias), condition: joinTerms(terms) });
  return withList(clear, "joins", [...listOf(clear.joins), join]);
}

/** `place` counts among the sources, so 0 is `from`. Every use of the alias follows. */
export function withAlias(document: Keys, scope: Scope, place: number, alias: string): Keys {
  const { dataset, alias: old } = scope.sources[place]!;
  const done = respelled(document, scope, (target, isBare) =>
    !isBare && sameName(target.alias ?? "", old) ? { alias, name: target.name } : undefined,
  );
  if (place === 0) return withKeys(done, { from: fromNode(dataset, alias, done.from) });
  return withItem(
    done,
    "joins",
    place - 1,
    withKeys(listOf(done.joins)[place - 1], scanKeys(dataset, alias)),
  );
}

/** Puts another dataset in the place of `from`. What it has too is kept. */
export function withFrom(document: Keys, scope: Scope, dataset: Dataset): Removal {
  const [old, ...joined] = scope.sources;
  const hasAlias = isMap(document.from) && old!.alias !== old!.dataset;
  const alias = hasAlias ? old!.alias : freeName(dataset.name, takenAliases(joined));
  const fields = fieldsOf({ alias, dataset: dataset.name, described: dataset });
  const { document: rest, followers } = removal(
    document,
    scope,
    (target) => sameName(target.alias ?? "", old!.alias) && !named(fields, target.name),
  );
  const renamed = withAlias(rest, scope, 0, alias);
  return { document: withKeys(renamed, { from: fromNode(dataset.name, alias, renamed.from) }), followers };
}
