import { expect, test } from "vitest";
import { differencesBetween } from "./differences";

const tile = (label, y, measures = ["sales"]) => ({ label, measures, layout: { x: 0, y, w: 12, h: 3 } });
const brief = (from, to) => differencesBetween(from, to).map(({ change, path }) => `${change} ${path}`);

test("a deleted tile is one difference, though the rest move up", () => {
  const from = { tiles: [tile("A", 0), tile("B", 3), tile("C", 6)] };
  const to = { tiles: [tile("B", 0), tile("C", 3, ["orders", "sales"])] };
  expect(brief(from, to)).toEqual(["removed tiles[0]", "added tiles[1].measures[0]", "moved tiles"]);
});

test("order counts in a list, and not among keys; nor does a scalar's type", () => {
  expect(brief({ name: "r", a: "1", b: "true" }, { b: true, a: 1 })).toEqual([]);
  expect(brief({ columns: ["a", "b"] }, { columns: ["b", "a"] })).toEqual(["moved columns"]);
  expect(brief({ columns: ["a", "a"] }, { columns: ["a"] })).toEqual(["removed columns[1]"]);
});

test("an item with a new title is still that item", () => {
  expect(differencesBetween({ tiles: [tile("A", 0)] }, { tiles: [tile("Z", 0)] })).toEqual([
    { path: "tiles[0].label", change: "changed", from: "A", to: "Z" },
  ]);
});
