import { isOneOf, mentionsIn, tokensOf, type Name, type Token } from "../../code/tokens";
import { findField, named, referenceTo, type Scope } from "./scope";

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

/** A problem names the whole condition. At fault is the term with the unknown name that it quotes, or the only one; else -1. */
export function faultyTerm(terms: string[], scope: Scope, problem: string): number {
  const isBlamed = (name: Name) =>
    problem.includes(`"${referenceTo(name)}"`) &&
    !findField(scope, name) &&
    !named(scope.computed, name.name);
  const isAlone = terms.filter(Boolean).length === 1;
  return terms.findIndex((sql) => sql && (isAlone || mentionsIn(sql).some(isBlamed)));
}
