import { expect, test } from "vitest";
import type { Comparison, Dashboard } from "../api/types";
import { withDefaults, withoutDefaults } from "./criteria";
import { placeTiles } from "./layout";
import { criterionOf, withClicked } from "./picks";

const cell = (values: Record<string, string | null>) =>
  Object.entries(values).map(([name, value]) => ({ name, value }));

test("clicks on single values add up, and a cell of two dimensions stands alone", () => {
  const two = withClicked(withClicked([], 1, cell({ region: "East" })), 1, cell({ region: null }));
  expect(two).toEqual([{ tile: 1, name: "region", values: ["East", null] }]);
  const corner = cell({ region: "West", channel: "web" });
  const picks = withClicked(two, 1, corner);
  expect(picks.map(({ values }) => values)).toEqual([["West"], ["web"]]);
  expect(withClicked(picks, 1, corner)).toEqual([]);
  expect(withClicked(picks, 2, corner)).toHaveLength(4);
});

test("picked periods match all of their days, and no time matches null", () => {
  expect(criterionOf({ name: "at", grain: "month", values: ["2024-02-01T00:00:00", null] })).toEqual({
    anyOf: [
      { fieldId: "at", operator: "between", values: ["2024-02-01", "2024-02-29"] },
      { fieldId: "at", operator: "isNull" },
    ],
  });
});

test("the URL leaves out a default that is in force, and lifts one that is cleared", () => {
  const usual: Comparison = { fieldId: "region", operator: "in", values: ["East"] };
  const dashboard = { filters: [{ name: "region", default: usual }] } as Dashboard;
  expect(withDefaults(dashboard, [])).toEqual([usual]);
  expect(withoutDefaults(dashboard, [usual])).toEqual([]);
  const lifted = withoutDefaults(dashboard, []);
  expect(lifted).toEqual([{ fieldId: "region", operator: "notIn", values: [] }]);
  expect(withDefaults(dashboard, lifted)).toEqual([]);
});

test("tiles with no place fill rows below those that have one", () => {
  const placed = { x: 2, y: 1, w: 3, h: 4 };
  const places = placeTiles([
    { chart: "number" },
    { chart: "number" },
    { chart: "pie", layout: placed },
    { chart: "bar" },
  ]);
  expect(places).toEqual([
    { x: 0, y: 5, w: 6, h: 3 },
    { x: 6, y: 5, w: 6, h: 3 },
    placed,
    { x: 0, y: 8, w: 12, h: 7 },
  ]);
});
