import { isOneOf, tokensOf, type Token } from "../../code/tokens";

/** The `and`s and `or`s that are in no bracket, `case` or `between`. */
function connectivesOf(sql: string): Token[] {
  const tokens = tokensOf(sql);
  let depth = 0;
  let isInBetween = false;
  return tokens.filter((token, place) => {
    if (isOneOf(tokens[place - 1], ".")) return false;
    if (isOneOf(token, "(", "[", "{", "case")) depth++;
    if (isOneOf(token, ")", "]", "}", "end")) depth--;
    if (depth !== 0) return false;
    if (isOneOf(token, "between")) isInBetween = true;
    if (!isOneOf(token, "and") || !isInBetween) return isOneOf(token, "and", "or");
    return (isInBetween = false);
  });
}

const hasOr = (sql: string): boolean => connectivesOf(sql).some((token) => isOneOf(token, "or"));

/** So that a comment at its end cannot swallow what follows. */
export const closed = (sql: string): string => (tokensOf(sql).at(-1)?.kind === "comment" ? `${sql}\n` : sql);

/** The parts of a condition that must all hold, each as it was written. */
export function splitTerms(sql: string): string[] {
  const cuts = hasOr(sql) ? [] : connectivesOf(sql);
  return [0, ...cuts.map(({ to }) => to)]
    .map((start, place) => sql.slice(start, cuts[place]?.from).trim())
    .filter(Boolean);
}

export function joinTerms(terms: string[]): string {
  const given = terms.map((term) => term.trim()).filter(Boolean);
  if (given.length === 1) return given[0]!;
  return given.map((term) => (hasOr(term) ? `(${closed(term)})` : closed(term))).join(" and ");
}
