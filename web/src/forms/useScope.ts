import { useQueries } from "@tanstack/react-query";
import { datasetQuery, type Dataset } from "../code/datasets";
import { scansOf, type Keys } from "./document/nodes";
import { scopeOf } from "./document/scope";

/** Has the server read those of the document's datasets that it has not yet. */
export function useScope(document: Keys, datasets: Dataset[]) {
  const names = new Set(scansOf(document).map(({ dataset }) => dataset));
  const used = datasets.filter(({ name }) => names.has(name));
  const read = useQueries({
    queries: used.filter(({ fields }) => !fields).map(({ name }) => datasetQuery(name)),
  });
  const known = [...read.flatMap(({ data }) => data ?? []), ...used];
  return {
    scope: scopeOf(document, (name) => known.find((dataset) => dataset.name === name)),
    error: read.find(({ error }) => error)?.error,
  };
}
