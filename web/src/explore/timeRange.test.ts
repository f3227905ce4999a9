import { expect, test } from "vitest";
import type { Comparison } from "../api/types";
import { closedRange, grainsFor, previousPeriod, usualGrain, zoomedRange } from "./timeRange";

const on = (operator: Comparison["operator"], ...values: (string | null)[]): Comparison => ({
  fieldId: "t",
  operator,
  values,
});
const extent = { first: "2024-01-15", last: "2025-05-07" };

test.each([
  ["today", "1 day"],
  ["yesterday", "1 day"],
  ["last 30 days", "30 days"],
  ["Last 24 Hours", "24 hours"],
  ["last 3 months", "3 months"],
  ["last month", "1 month"],
  ["previous 2 weeks", "2 weeks"],
  ["this quarter", "1 quarter"],
  ["month to date", "1 month"],
  ["year to date", "1 year"],
])("%s moves by %s", (words, shift) => {
  expect(previousPeriod([on("within", words)])).toBe(shift);
});

test.each([
  ["2025-03-01", "2025-03-31", "1 month"],
  ["2024-02-01", "2024-02-29", "1 month"],
  ["2024-02-01", "2024-02-28", "28 days"],
  ["2024-12-01", "2025-02-28", "3 months"],
  ["20240101", "20241231", "1 year"],
  ["1925-04-01", "2025-03-31", "100 years"],
  ["2025-03-02", "2025-03-31", "30 days"],
  ["2025-05-07", "2025-05-07", "1 day"],
  ["2025-05-07T10:00:00", "2025-05-07T13:59:59.999999", "4 hours"],
  ["2025-05-07T12:00:00", "2025-05-07", "12 hours"],
  ["2025-03-09T00:00:00-05:00", "2025-03-09T05:59:59.999999-04:00", "5 hours"],
])("%s to %s moves by %s", (from, to, shift) => {
  expect(previousPeriod([on("between", from, to)])).toBe(shift);
});

test("a range with an open end has no previous period until it is closed", () => {
  const open = [[], [on("between", "2025-01-01", null)], [on("lte", "2024-01-20")], [on("isNotNull")]];
  expect(open.map(previousPeriod)).toEqual([undefined, undefined, undefined, undefined]);
  expect(open.map((range) => closedRange("t", range, extent).values)).toEqual([
    ["last 30 days"],
    ["2025-01-01", "2025-05-07"],
    ["2024-01-15", "2024-01-20"],
    ["last 30 days"],
  ]);
  expect(previousPeriod([on("between", "2025-02-01", "2025-01-01")])).toBeUndefined();
});

test("the grain suits the data in the range", () => {
  const since = (first: string) => usualGrain("timestamp", { first, last: "2025-05-07" });
  const starts = ["2025-05-06", "2025-04-08", "2024-12-01", "2024-05-08", "2015-01-01", "1970-01-01"];
  expect(starts.map(since)).toEqual(["hour", "day", "week", "month", "quarter", "year"]);
  expect(usualGrain("date", { first: "2025-05-07", last: "2025-05-07" })).toBe("day");
  expect(usualGrain("date", { first: "2025-05-07", last: "infinity" })).toBe("year");
  expect(grainsFor("timestamp", extent)).not.toContain("hour");
});

test("a zoom never widens the range", () => {
  const months = {
    fieldId: "t",
    grain: "month",
    first: "2025-04-01T00:00:00",
    last: "2025-05-01T00:00:00",
  } as const;
  const zoomed = (...range: Comparison[]) =>
    zoomedRange(months, range, { first: "2025-04-08", last: "2025-05-07" }).values;
  expect(zoomed()).toEqual(["2025-04-01", "2025-05-31"]);
  expect(zoomed(on("between", "2025-04-05", null))).toEqual(["2025-04-05", "2025-05-31"]);
  expect(zoomed(on("between", "2025-01-01", "2025-05-31T12:00:00"))).toEqual([
    "2025-04-01",
    "2025-05-31T12:00:00",
  ]);
  expect(zoomed(on("within", "last 30 days"))).toEqual(["2025-04-08", "2025-05-07"]);
});
