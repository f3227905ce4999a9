import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import type { Field } from "../api/types";
import { isName, isOneOf, quoteName, sameName, sqlOf, tokensOf, type Token } from "./tokens";

interface Named {
  name: string;
  label?: string;
}

export interface Table {
  alias: string;
  fields: Field[];
}

export interface Vocabulary {
  tables: Table[];
  /** Offered after `from` and `join`. */
  datasets?: Named[];
  /** Computed columns and measures. */
  values?: Named[];
  functions: string[];
  keywords: string[];
}

type Offer = Completion & { apply: string };

const offerOf = ({ name, label }: Named, boost: number, apply = quoteName(name)): Offer => ({
  label: name,
  detail: label === name ? undefined : label,
  boost,
  apply,
});

function fieldsOf({ alias, fields }: Table, isQualified: boolean): Offer[] {
  return fields.map(({ fieldName: name, displayName: label }) => ({
    ...offerOf({ name, label }, 3, sqlOf({ alias: isQualified ? alias : undefined, name })),
    ...(isQualified && { detail: label === name ? alias : `${alias} · ${label}` }),
  }));
}

/** What may follow these tokens. */
export function offersAfter(before: Token[], vocabulary: Vocabulary): Offer[] {
  const { tables, datasets, values = [], functions, keywords } = vocabulary;
  const [last, qualifier] = [before.at(-1), before.at(-2)];
  if (isOneOf(last, "as", "::")) return [];
  if (isOneOf(last, ".")) {
    const table = isName(qualifier) && tables.find(({ alias }) => sameName(alias, qualifier.value));
    return table ? fieldsOf(table, false) : [];
  }
  if (datasets && isOneOf(last, "from", "join", "describe", "summarize")) {
    return datasets.map((dataset) => offerOf(dataset, 0));
  }
  return [
    ...tables.flatMap((table) => fieldsOf(table, tables.length > 1)),
    ...values.map((value) => offerOf(value, 3)),
    ...tables.map(({ alias }) => offerOf({ name: alias }, 2)),
    ...keywords.map((keyword) => offerOf({ name: keyword }, 1, keyword)),
    ...functions.map((name) => ({ label: name, detail: "( )", apply: `${name}(` })),
  ];
}

/** Replaces the whole of a name that was begun with a quote, and closes a function's bracket. */
function placed(offer: Offer, quoted: Token | undefined, cursor: number): Completion {
  return {
    ...offer,
    apply: (view, _, from, to) => {
      const start = quoted?.from ?? from;
      const closer = quoted && quoted.to - cursor === 1 ? 1 : 0;
      const insert = offer.apply.endsWith("(") ? `${offer.apply})` : offer.apply;
      view.dispatch({
        changes: { from: start, to: to + closer, insert },
        selection: { anchor: start + offer.apply.length },
        userEvent: "input.complete",
      });
    },
  };
}

export function completing(
  vocabularyOf: (tokens: Token[]) => Vocabulary | Promise<Vocabulary>,
): CompletionSource {
  return async ({ state, pos, explicit }) => {
    const tokens = tokensOf(state.doc.toString());
    const touched = tokens.find(({ from, to }) => from < pos && pos <= to);
    const begun = touched?.kind === "word" || touched?.kind === "quoted" ? touched : undefined;
    if (!begun && !isOneOf(touched, ".") && !(explicit && (!touched || touched.kind === "symbol")))
      return null;
    const quoted = begun?.kind === "quoted" ? begun : undefined;
    const before = tokens.filter(({ kind, to }) => kind !== "comment" && to <= (begun?.from ?? pos));
    const offers = offersAfter(before, await vocabularyOf(tokens));
    return {
      from: quoted ? quoted.from + 1 : (begun?.from ?? pos),
      options: offers.map((offer) => placed(offer, quoted, pos)),
      validFor: /^[\p{L}\p{N}_]+$/u,
    };
  };
}
