import { isName, isOneOf, type Token } from "../code/tokens";

/** The datasets that a statement reads, even an unfinished one, each with the name that it goes by there. */
export function datasetsIn<D extends { name: string }>(
  all: Token[],
  datasets: D[],
): { dataset: D; alias: string }[] {
  const tokens = all.filter(({ kind }) => kind !== "comment");
  const byName = new Map(datasets.map((dataset) => [dataset.name.toLowerCase(), dataset]));
  const found = new Map<string, { dataset: D; alias: string }>();
  let isInFrom = false;
  tokens.forEach((token, place) => {
    if (isOneOf(token, "from", "select", "where", "by")) isInFrom = isOneOf(token, "from");
    const before = tokens[place - 1];
    const mayBeOne = isOneOf(before, "from", "join", "pivot") || (isInFrom && isOneOf(before, ","));
    const dataset = mayBeOne && isName(token) && byName.get(token.value.toLowerCase());
    if (!dataset) return;
    const next = tokens[place + (isOneOf(tokens[place + 1], "as") ? 2 : 1)];
    const alias = isName(next) ? next.value : dataset.name;
    found.set(alias.toLowerCase(), { dataset, alias });
  });
  return [...found.values()];
}
