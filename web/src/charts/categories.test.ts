import { expect, test } from "vitest";
import { BREAK, fillPeriods } from "./categories";

test("periods with no row keep their place on the axis", () => {
  expect(fillPeriods(["2024-11-01", "2025-05-01"], "quarter")).toEqual([
    "2024-11-01",
    "2025-02-01",
    "2025-05-01",
  ]);
  expect(fillPeriods(["2024-02-28", "2024-03-01"], "day")).toEqual([
    "2024-02-28",
    "2024-02-29",
    "2024-03-01",
  ]);
});

test("a change of offset adds no hour and no day", () => {
  const hours = ["2025-03-30T01:00:00+01:00", "2025-03-30T03:00:00+02:00"];
  const days = ["2025-10-26T00:00:00+02:00", "2025-10-27T00:00:00+01:00"];
  expect([fillPeriods(hours, "hour"), fillPeriods(days, "day")]).toEqual([hours, days]);
});

test("a date that stands for never is set apart by one break", () => {
  expect(fillPeriods(["2025-01-01", "9999-12-31"], "day")).toEqual(["2025-01-01", BREAK, "9999-12-31"]);
});
