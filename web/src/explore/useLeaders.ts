import type { Query, Scalar } from "../api/types";
import { criteriaFor, isAmong } from "../filters/selection";
import type { Row } from "../query/columns";
import { ask, useAnswer, useAnswers, type Answered } from "./useAnswer";

export const LEADERS = 7;
/** More are fetched than are shown, so that a chosen value is usually among them, with its share. */
const FETCHED = 100;

export interface Leaders extends Answered {
  leading: Row[];
  /** The chosen values that are not among the leading ones. */
  trailing: Row[];
  hasMore: boolean;
}

const valueIn = (row: Row) => row[0] as Scalar;
const lackedBy = (rows: Row[], values: Scalar[]) => {
  const present = rows.map(valueIn);
  return values.filter((value) => !isAmong(present, value));
};

/** Their shares would be of these values alone, so they are left out. */
async function rowsOf(values: Scalar[], query: Query, signal: AbortSignal): Promise<Row[]> {
  const among = criteriaFor(query.dimensions![0] as string, { values, isExcluded: false });
  const { answer } = await ask({ ...query, criteria: [...query.criteria!, ...among] }, signal);
  const share = query.measures!.findIndex((choice) => typeof choice !== "string" && choice.share);
  return answer.rows.map((row) => (share < 0 ? row : row.with(1 + share, undefined)));
}

/** A dimension's first values, and every chosen one, however far down it is. */
export function useLeaders(query: Query, chosen: Scalar[], isWanted: boolean) {
  const top = useAnswer({ ...query, limit: FETCHED }, { isWanted });
  const rows = top.data?.answer.rows ?? [];
  const missing = lackedBy(rows, chosen);
  const mayBeLower = rows.length === FETCHED && missing.length > 0;
  const shown = { ...top.data?.query, limit: undefined } as Query;
  const lower = useAnswers(
    [shown, missing],
    async (signal) => ({ shown, rows: await rowsOf(missing, shown, signal) }),
    { isWanted: isWanted && mayBeLower },
  );
  const isOfTop = JSON.stringify(lower.data?.shown) === JSON.stringify(shown);
  const found = [...rows.slice(LEADERS), ...(mayBeLower && isOfTop ? lower.data!.rows : [])].filter((row) =>
    isAmong(chosen, valueIn(row)),
  );
  const leading = rows.slice(0, LEADERS);
  const trailing = [...found, ...lackedBy([...leading, ...found], chosen).map((value) => [value])];
  return {
    data: top.data && ({ ...top.data, leading, trailing, hasMore: rows.length > LEADERS } satisfies Leaders),
    error: top.error ?? lower.error,
    refetch: top.error ? top.refetch : lower.refetch,
    isOutdated: top.isOutdated,
  };
}
