import type { Field, FieldType } from "../../api/types";
import type { Dataset } from "../../code/datasets";
import { keysOf, listOf, textOf } from "../../drafts/documents";
import { isNumeric } from "../../values/types";
import { readPair } from "./comparisons";
import { type Keys } from "./nodes";
import type { Scope, Source } from "./scope";
import { splitTerms } from "./terms";

export interface Suggestion {
  dataset: Dataset;
  /** The alias that it would be joined to. */
  to: string;
  /** `own` is not known until the dataset has been read. */
  pairs: { own?: string; other: string }[];
  score: number;
}

interface Clue {
  name: string;
  /** The name in lower case and without separators, so that `AccountNo` meets `account_no`. */
  plain: string;
  label: string;
  type: FieldType;
}

interface Clues {
  stem: string;
  key: Clue[];
  fields: Clue[];
}

const plainOf = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const idEnding = /(id|no|key|code|number|编号|代码)$/;
const isGeneric = ({ plain }: Clue) => plain.replace(idEnding, "") === "";
const isSingularOf = (word: string, stem: string) =>
  word !== "" && [word, `${word}s`, `${word}es`, word.replace(/y$/, "ies")].includes(stem);

export const looksLikeId = (name: string): boolean =>
  /(^|[\W_])(id|no|key|code|number)$/i.test(name) || /[a-z](Id|ID|No|Key|Code|Number)$|[号码]$/.test(name);

export const areComparable = (one?: FieldType, other?: FieldType): boolean =>
  !one || !other || one === other || (isNumeric(one) && isNumeric(other));

const known = new WeakMap<Dataset, Clues>();

function cluesOf(dataset: Dataset): Clues {
  const clueOf = ({ fieldName: name, displayName: label, type }: Field) => ({
    name,
    plain: plainOf(name),
    label,
    type,
  });
  if (!known.has(dataset)) {
    const fields = (dataset.fields ?? []).filter((field) => !field.masked).map(clueOf);
    const key = dataset.key.flatMap((name) => fields.filter((field) => field.name === name));
    known.set(dataset, { stem: plainOf(dataset.name), key, fields });
  }
  return known.get(dataset)!;
}

/** How likely it is, from 0 to 1, that `field` holds values of `key`, which is in the dataset called `stem`. */
function likelihood(field: Clue, key: Clue, stem: string): number {
  if (!areComparable(field.type, key.type)) return 0;
  const prefix = field.plain.endsWith(key.plain) ? field.plain.slice(0, -key.plain.length) : undefined;
  if (prefix && isSingularOf(prefix, stem)) return 1;
  if (isGeneric(key)) return 0;
  if (prefix === "") return 1;
  if (field.label === key.label) return 0.8;
  return prefix ? 0.6 : 0;
}

interface Match {
  fields: [holder: string, key: string][];
  score: number;
}

/** The ways in which `holder` refers to whole keys of `keyed`, such as both an account paid and one paying. */
function matchesOf(holder: Clues, keyed: Clues): Match[] {
  const ranked = keyed.key.map((key) =>
    holder.fields
      .map((field) => ({ field, key, score: field === key ? 0 : likelihood(field, key, keyed.stem) }))
      .filter(({ score }) => score > 0)
      .sort((one, other) => other.score - one.score),
  );
  if (ranked.length === 0 || ranked.some((each) => each.length === 0)) return [];
  const ways = ranked.length === 1 ? ranked[0]!.map((each) => [each]) : [ranked.map((each) => each[0]!)];
  return ways.map((way) => ({
    fields: way.map(({ field, key }) => [field.name, key.name]),
    score: Math.min(...way.map(({ score }) => score)),
  }));
}

function suggestionsBetween(source: Source, dataset: Dataset): Suggestion[] {
  if (!source.described) return [];
  const isItself = source.dataset === dataset.name;
  const here = cluesOf(source.described);
  const there = isItself ? here : cluesOf(dataset);
  if (!dataset.fields) {
    return here.fields
      .filter(({ plain }) => idEnding.test(plain) && isSingularOf(plain.replace(idEnding, ""), there.stem))
      .map(({ name }) => ({ dataset, to: source.alias, pairs: [{ other: name }], score: 40 }));
  }
  // Without a key, any field that is named like an id may be one.
  const guessed = there.key.length > 0 ? [] : there.fields.filter(({ name }) => looksLikeId(name));
  const made = (weight: number, isToKey: boolean) => (match: Match) => ({
    dataset,
    to: source.alias,
    pairs: match.fields.map(([holder, key]) =>
      isToKey ? { own: key, other: holder } : { own: holder, other: key },
    ),
    score: weight * match.score,
  });
  return [
    ...matchesOf(here, there).map(made(100, true)),
    ...matchesOf(there, here).map(made(50, false)),
    ...guessed.flatMap((key) => matchesOf(here, { ...there, key: [key] })).map(made(45, true)),
  ];
}

const signature = (...ends: string[][]) => JSON.stringify(ends.map((end) => JSON.stringify(end)).sort());

/** Best first: a join to a whole key, then one from a key, then fields that are only named alike. */
export function suggestJoins(document: Keys, scope: Scope, datasets: Dataset[]): Suggestion[] {
  const datasetOf = (alias: string) => scope.sources.find((source) => source.alias === alias)?.dataset ?? "";
  const seen = new Set<string>();
  listOf(document.joins).forEach((join, place) => {
    const { alias } = scope.sources[place + 1]!;
    for (const term of splitTerms(textOf(keysOf(join).condition))) {
      const { own, other } = readPair(term, scope, alias) ?? {};
      if (own && other)
        seen.add(signature([datasetOf(alias), own.name], [datasetOf(other.alias), other.name]));
    }
  });
  const isNew = ({ dataset, to, pairs }: Suggestion) => {
    const signatures = pairs.map(({ own = "", other }) =>
      signature([dataset.name, own], [datasetOf(to), other]),
    );
    const wasSeen = signatures.every((each) => seen.has(each));
    signatures.forEach((each) => seen.add(each));
    return !wasSeen;
  };
  const weightOf = ({ dataset }: Suggestion) =>
    scope.sources.some((each) => each.dataset === dataset.name) ? 0.4 : 1;
  const read = datasets.map(
    (each) => scope.sources.find(({ dataset }) => dataset === each.name)?.described ?? each,
  );
  return scope.sources
    .flatMap((source) => read.flatMap((dataset) => suggestionsBetween(source, dataset)))
    .map((suggestion) => ({ ...suggestion, score: suggestion.score * weightOf(suggestion) }))
    .sort((one, other) => other.score - one.score)
    .filter(isNew);
}
