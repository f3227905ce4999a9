import { reserved } from "./words";

export interface Token {
  kind: "word" | "quoted" | "text" | "number" | "comment" | "symbol";
  /** Without quotes. */
  value: string;
  from: number;
  to: number;
}

// As in DuckDB, anything beyond ASCII may be in a bare name. A quote or comment that is still open runs to the end.
const word = String.raw`[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*`;
const pattern = new RegExp(
  [
    String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$))`,
    String.raw`"(?<quoted>(?:[^"]|"")*)"?`,
    String.raw`(?<special>[eE]'(?:[^'\\]|\\[^]|'')*'?|\$(?<tag>\w*)\$[^]*?(?:\$\k<tag>\$|$))`,
    String.raw`'(?<text>(?:[^']|'')*)'?`,
    String.raw`(?<number>\d+(?:\.\d+)?)`,
    `(?<word>${word})`,
    String.raw`::|<=|>=|<>|!=|\S`,
  ].join("|"),
  "g",
);
const bareName = new RegExp(`^${word}$`);

function readToken({ 0: written, groups = {} }: RegExpExecArray): Pick<Token, "kind" | "value"> {
  if (groups.quoted !== undefined) return { kind: "quoted", value: groups.quoted.replaceAll('""', '"') };
  if (groups.text !== undefined) return { kind: "text", value: groups.text.replaceAll("''", "'") };
  const kind = (["comment", "number", "word"] as const).find((each) => groups[each] !== undefined);
  return { kind: kind ?? "symbol", value: written };
}

export const tokensOf = (sql: string): Token[] =>
  [...sql.matchAll(pattern)].map((match) => ({
    ...readToken(match),
    from: match.index,
    to: match.index + match[0].length,
  }));

export const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** Whether it is one of these keywords or symbols. */
export const isOneOf = (token: Token | undefined, ...spellings: string[]): boolean =>
  (token?.kind === "word" || token?.kind === "symbol") && spellings.includes(token.value.toLowerCase());

export const isName = (token: Token | undefined): token is Token & { kind: "word" | "quoted" } =>
  token?.kind === "quoted" || (token?.kind === "word" && !reserved.has(token.value.toLowerCase()));

export const quoteName = (name: string): string =>
  bareName.test(name) && !/\s/.test(name) && !reserved.has(name.toLowerCase())
    ? name
    : `"${name.replaceAll('"', '""')}"`;

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** `alias.name`, or a bare name. */
export interface Name {
  alias?: string;
  name: string;
}

export const sqlOf = ({ alias, name }: Name): string =>
  alias === undefined ? quoteName(name) : `${quoteName(alias)}.${quoteName(name)}`;

export interface Mention extends Name {
  from: number;
  to: number;
  /** The functions that it is inside, in lower case. */
  calls: string[];
}

/** The names that an expression reads: not those of functions or types. */
export function mentionsIn(sql: string): Mention[] {
  const tokens = tokensOf(sql).filter((token) => token.kind !== "comment");
  const mentions: Mention[] = [];
  let calls: string[] = [];
  tokens.forEach((token, place) => {
    const [before, next, second] = [tokens[place - 1], tokens[place + 1], tokens[place + 2]];
    if (isOneOf(token, "(")) calls = [...calls, before?.value.toLowerCase() ?? ""];
    if (isOneOf(token, ")")) calls = calls.slice(0, -1);
    if (!isName(token) || isOneOf(before, ".", "::", "as") || isOneOf(next, "(")) return;
    if (next?.kind === "text" || isUnit(tokens, place)) return;
    const isQualified = isOneOf(next, ".") && (second?.kind === "word" || second?.kind === "quoted");
    const name = isQualified
      ? { alias: token.value, name: second.value, to: second.to }
      : { name: token.value, to: token.to };
    mentions.push({ ...name, from: token.from, calls });
  });
  return mentions;
}

/** As in `interval 1 month` and `extract(month from …)`. */
const isUnit = (tokens: Token[], place: number): boolean =>
  isOneOf(tokens[place - 2], "interval") ||
  (isOneOf(tokens[place - 2], "extract") && isOneOf(tokens[place - 1], "("));

/** Whether two expressions differ only in spacing, the case and quoting of names, and `date` before a date. */
export function sameSql(one: string, other: string): boolean {
  const essence = (sql: string) =>
    tokensOf(sql)
      .filter((token, place, all) => !(isOneOf(token, "date", "time") && all[place + 1]?.kind === "text"))
      .map((token) => {
        if (token.kind === "text") return quoteText(token.value);
        return isName(token) ? quoteName(token.value.toLowerCase()) : token.value.toLowerCase();
      })
      .join(" ");
  return essence(one) === essence(other);
}
