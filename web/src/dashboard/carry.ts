// A dashboard carries its filters over to its tiles' other models. An export, and the rows behind a number, ask
// such a model directly, so they must say the same in its own terms.
import { queryClient } from "../api/cache";
import { api } from "../api/client";
import { modelsQuery } from "../api/listings";
import type { Comparison, Criterion, Grain, Model } from "../api/types";
import { parseRange } from "../filters/ranges";
import { countsFromData } from "../filters/selection";
import { withOffset } from "../values/moments";
import { periodAfter, periodsCriterion } from "../values/periods";

export async function modelNamed(name: string): Promise<Model | undefined> {
  return (await queryClient.fetchQuery(modelsQuery)).find((model) => model.name === name);
}

/** The start of the period that holds the model's latest moment, in the project's calendar. */
async function latestPeriod(model: string, time: string, grain: Grain): Promise<string | undefined> {
  const body = {
    model,
    dimensions: [{ name: time, grain }],
    // As on the server, infinity is never the latest.
    criteria: [{ fieldId: time, operator: "between" as const, values: ["0001-01-01", "9999-12-31"] }],
    orderBy: [{ fieldId: time, descending: true }],
    limit: 1,
  };
  const start = (await api("post", "/query", { body })).rows[0]?.[0];
  return typeof start === "string" ? start : undefined;
}

/** Hours are counted on the clock in an unzoned time, and as they pass in a zoned one. */
async function hourIn({ time, dimensions }: Model, hour: string): Promise<string> {
  const onClock = hour.slice(0, 19);
  if (dimensions.find(({ fieldId }) => fieldId === time)?.type !== "timestamptz") return onClock;
  return hour === onClock ? withOffset(hour, (await api("get", "/me")).timeZone) : hour;
}

/** The dates that a range which counts from this model's latest data now stands for. */
async function fixedRange(criterion: Comparison, model: string, to: Model): Promise<Comparison> {
  const { fieldId } = criterion;
  const { form, count, grain } = parseRange(String(criterion.values?.[0]))!;
  const finest = grain === "hour" ? grain : "day";
  const latestOf = async (period: Grain) => {
    const start = await latestPeriod(model, fieldId, period);
    return start && period === "hour" ? hourIn(to, start) : start;
  };
  const [present, latest] = await Promise.all([latestOf(grain), latestOf(finest)]);
  if (!present || !latest) return { fieldId, operator: "in", values: [] };
  const back = (periods: number) => periodAfter(present, grain, -periods);
  if (form === "this") return periodsCriterion(fieldId, grain, present);
  if (form === "previous") return periodsCriterion(fieldId, grain, back(count), back(1));
  return periodsCriterion(fieldId, finest, back(count - 1), latest);
}

/** What `to` calls a dimension of `from`. Their times match whatever their names. */
export const nameIn = (to: Model | undefined, from: Model | undefined, name: string): string =>
  name === from?.time ? (to?.time ?? name) : name;

export async function carry(criteria: Criterion[], fromName: string, toName: string): Promise<Criterion[]> {
  if (fromName === toName) return criteria;
  const [from, to] = await Promise.all([modelNamed(fromName), modelNamed(toName)]);
  const carried = async (criterion: Criterion): Promise<Criterion> => {
    if ("anyOf" in criterion) return { anyOf: await Promise.all(criterion.anyOf.map(carried)) };
    const fieldId = nameIn(to, from, criterion.fieldId);
    // Where the user may not ask `from`, the server says so, and no other day is taken for its latest.
    const borrowsDay = countsFromData(criterion) && fieldId === to?.time && from?.time !== null;
    return { ...(borrowsDay ? await fixedRange(criterion, fromName, to) : criterion), fieldId };
  };
  return Promise.all(criteria.map(carried));
}
