import { expect, test } from "vitest";
import type { Field, Query, QueryAnswer } from "../api/types";
import { layOut } from "./layout";
import { cellAt } from "./pivot";
import { pivotTotals } from "./totals";
import { linesIn, toggle, type PivotView } from "./view";

const header = (fieldId: string, type: Field["type"]) => ({ fieldId, displayName: fieldId, type });

function layoutOf(answer: Partial<QueryAnswer>, across = 1, keys: Partial<Query> = {}) {
  const headers = [header("a", "string"), header("b", "integer"), header("sum", "decimal")];
  const query = { model: "m", dimensions: ["a", "b"], measures: ["sum"], ...keys };
  return layOut(query, { headers, ...answer } as QueryAnswer, across, "en");
}

function drawn(layout: ReturnType<typeof layOut>, view: PivotView = {}) {
  return [
    ["", ...layout.strips.map(({ headings }) => headings[0]?.text ?? "")],
    ...linesIn(layout, view).map((line) => [
      layout.labelOf(line),
      ...layout.strips.map(({ group }) => layout.rowAt(line, group)?.[2] ?? ""),
    ]),
  ].map((line) => line.join("|"));
}

const rows = [
  ["Total", 10, "1"],
  ["Total", null, "2"],
  [null, 9, "4"],
  [null, null, "8"],
];
const byA = {
  dimensions: ["a"],
  rows: [
    ["Total", null, "3"],
    [null, null, "12"],
  ],
};
const byB = {
  dimensions: ["b"],
  rows: [
    [null, 9, "4"],
    [null, 10, "1"],
    [null, null, "10"],
  ],
};
const grand = { dimensions: [], rows: [[null, null, "15"]] };

test("a full pivot needs every pair of leading sets", () => {
  expect(pivotTotals([])).toEqual([]);
  expect(pivotTotals(["a"])).toEqual([[]]);
  expect(pivotTotals(["a", "b", { name: "t", grain: "year", as: "c" }])).toEqual([
    [],
    ["c"],
    ["a"],
    ["a", "c"],
    ["a", "b"],
  ]);
});

test("null, a value named Total and the totals stay apart", () => {
  const layout = layoutOf({ rows, totals: [grand, byA, byB] });
  expect(drawn(layout)).toEqual([
    "|9|10|(no value)|Total",
    "Total||1|2|3",
    "(no value)|4||8|12",
    "Total|4|1|10|15",
  ]);
  expect(layout.down.children.map(({ path }) => cellAt(path, layout.downDimensions))).toEqual([
    [{ name: "a", value: "Total" }],
    [{ name: "a", value: null }],
    [],
  ]);
});

test("only the totals that were asked for are shown", () => {
  expect(drawn(layoutOf({ rows }))).toEqual(["|9|10|(no value)", "Total||1|2", "(no value)|4||8"]);
  expect(drawn(layoutOf({ rows, totals: [byB] })).at(-1)).toBe("Total|4|1|10");
  expect(drawn(layoutOf({ rows, totals: [byB] }, 0)).slice(-4)).toEqual([
    "Total|",
    "9|4",
    "10|1",
    "(no value)|10",
  ]);
});

test("groups are sorted among their siblings, and collapse to their subtotal", () => {
  const layout = layoutOf({ rows, totals: [byA, grand] }, 0);
  const view = toggle({ sort: { by: layout.strips[0]!.key, descending: true } }, layout.down.children[0]!);
  expect(drawn(layout, view).slice(1)).toEqual([
    "(no value)|12",
    "(no value)|8",
    "9|4",
    "Total|3",
    "Total|15",
  ]);
});

test("sorting tells apart what a double cannot, and leaves Other last", () => {
  const close = [
    ["x", 1, "9007199254740992.01"],
    ["y", 1, "9007199254740992.02"],
    ["z", 1, null],
  ];
  const layout = layoutOf({ rows: close, other: [[null, 1, "99999999999999999.00"]] }, 1, {
    top: { dimension: "a", count: 3 },
  });
  const lines = linesIn(layout, { sort: { by: layout.strips[0]!.key, descending: true } });
  expect(lines.map(layout.labelOf)).toEqual(["y", "x", "z", "Other"]);
  expect(cellAt(lines[3]!.path, layout.downDimensions)).toBeUndefined();
});
