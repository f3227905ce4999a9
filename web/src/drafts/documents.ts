export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// These read a document as loosely as the server does, so that an editor loses nothing that it accepts.

export const keysOf = (node: unknown): Record<string, unknown> => (isMap(node) ? node : {});

export const textOf = (node: unknown): string => (typeof node === "string" ? node : "");

/** One item may stand for a list. */
export const listOf = <T>(node: T | T[] | null | undefined): T[] =>
  node === null || node === undefined ? [] : Array.isArray(node) ? node : [node];

export function flagOf(node: unknown): boolean | undefined {
  const word = textOf(node).toLowerCase();
  return ["true", "yes", "on"].includes(word) || (["false", "no", "off"].includes(word) ? false : undefined);
}

/** As the catalog compares them: every scalar is text, and the order of keys is no difference. */
function canonical(value: unknown): unknown {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (Array.isArray(value)) return value.map(canonical);
  if (!isMap(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, canonical(value[key])]));
}

export const textOfValue = (value: unknown): string => JSON.stringify(canonical(value)) ?? "";

export const isSameValue = (a: unknown, b: unknown): boolean => textOfValue(a) === textOfValue(b);

/** The server adds `kind` and `name` where they are left out. */
export const canonicalText = (document: object): string =>
  JSON.stringify(canonical({ ...document, kind: "", name: "" }));

export const isSameDocument = (a: object, b: object): boolean => canonicalText(a) === canonicalText(b);
