import { queryClient } from "../api/cache";
import type { Table, Vocabulary } from "../code/completion";
import { datasetQuery, type Dataset } from "../code/datasets";
import { aggregateFunctions, keywords, scalarFunctions, windowFunctions } from "../code/words";
import type { Token } from "../code/tokens";
import { datasetsIn } from "./statement";

/** A dataset that cannot be read offers no fields. Running the statement says why. */
async function tableOf({ dataset, alias }: { dataset: Dataset; alias: string }): Promise<Table> {
  const read = dataset.fields
    ? dataset
    : await queryClient.fetchQuery(datasetQuery(dataset.name)).catch(() => dataset);
  return { alias, fields: read.fields ?? [] };
}

export async function vocabularyOf(
  tokens: Token[],
  datasets: Dataset[],
  functions: string[],
): Promise<Vocabulary> {
  return {
    tables: await Promise.all(datasetsIn(tokens, datasets).map(tableOf)),
    datasets,
    functions: [...functions, ...aggregateFunctions, ...windowFunctions, ...scalarFunctions],
    keywords,
  };
}
