import { expect, test } from "vitest";
import type { Measure } from "./choices";
import { headingLabel, measureLabel } from "./labels";
import { compareValues } from "./order";

function headings(...choices: Measure[]): string[] {
  const columns = choices.map((choice) => ({
    choice,
    label: measureLabel({ displayName: choice.name }, choice, "en"),
  }));
  return columns.map((_, place) => headingLabel(columns, place, "en"));
}

test("a heading leaves out only what the column before it has said", () => {
  const earlier = { name: "Paid", shift: "1 year" };
  expect(
    headings(
      { name: "Paid" },
      earlier,
      { ...earlier, change: "difference" },
      { ...earlier, change: "relative" },
      { ...earlier, shift: "1 month", change: "relative" },
      { name: "Due", shift: "1 month", change: "relative" },
      { name: "Due", share: true },
      { name: "Due" },
    ),
  ).toEqual([
    "Paid",
    "1 year before",
    "Change",
    "% change",
    "% change from 1 month before",
    "Due, % change from 1 month before",
    "Share",
    "Due",
  ]);
});

test("decimals that a double cannot tell apart are ordered, and nulls come last both ways", () => {
  const rising = [
    "-90071992547409931.02",
    "-90071992547409931.01",
    "9.00",
    "90071992547409931.01",
    "90071992547409931.02",
  ];
  const sorted = (values: unknown[], descending: boolean) =>
    [null, ...values].sort((a, b) => compareValues(a, b, "decimal", descending));
  expect(sorted(rising.toReversed(), false)).toEqual([...rising, null]);
  expect(sorted(rising, true)).toEqual([...rising.toReversed(), null]);
});
