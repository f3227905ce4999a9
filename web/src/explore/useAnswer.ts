import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Query, QueryAnswer } from "../api/types";

/** While the next answer loads, the last is shown, and must be read by its own query. */
export interface Answered {
  query: Query;
  answer: QueryAnswer;
}

export const ask = async (query: Query, signal: AbortSignal): Promise<Answered> => ({
  query,
  answer: await api("post", "/query", { body: query, signal }),
});

interface Need {
  /** Out of view, nothing is asked, and an answer is dropped once it is out of date. */
  isWanted?: boolean;
  /** Until the question is complete, the last answer stays. */
  isReady?: boolean;
}

export function useAnswers<T>(
  key: unknown,
  find: (signal: AbortSignal) => Promise<T>,
  { isWanted = true, isReady = true }: Need = {},
) {
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ["explore", key],
    queryFn: ({ signal }) => find(signal),
    enabled: isWanted && isReady,
    placeholderData: isWanted ? keepPreviousData : undefined,
  });
  return { data, error, refetch, isOutdated: isPlaceholderData };
}

export const useAnswer = (query: Query, need?: Need) =>
  useAnswers(query, (signal) => ask(query, signal), need);
