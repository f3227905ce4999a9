import { expect, test } from "vitest";
import { freePlace, moved, placesOf, resized, withCopy, withTile, withTileChanged } from "./arranging";
import { queryOf, readTile, tilesOf, withDefault, withFilter, withoutFilter } from "./document";
import {
  withChart,
  withField,
  withFieldRaised,
  withMeasureChanged,
  withoutField,
  withRemark,
} from "./tileFields";

const fields = (types) =>
  Object.entries(types).map(([name, type]) => ({ fieldId: name, fieldName: name, type }));
const model = {
  name: "m",
  time: "day",
  dimensions: fields({ day: "date", region: "string", channel: "string" }),
  measures: fields({ sales: "decimal", orders: "integer" }),
};

function add(tile, ...names) {
  return names.reduce((so, name) => {
    const well = model.measures.some((each) => each.fieldId === name) ? "measures" : "dimensions";
    const field = model[well].find((each) => each.fieldId === name);
    return withField(so, { model: "m", well, field }, model);
  }, tile);
}

const blank = { chart: "table" };

test("a tile follows its fields, until a chart is chosen that still fits", () => {
  expect(add(blank, "sales").chart).toBe("number");
  expect(add(blank, "sales", "day")).toEqual({
    chart: "line",
    measures: ["sales"],
    dimensions: [{ name: "day", grain: "month" }],
  });
  const bars = add(blank, "sales", "region");
  expect(bars).toMatchObject({ chart: "bar", orderBy: [{ fieldId: "sales", descending: true }] });
  expect(add(bars, "day").orderBy).toBeUndefined();
  expect(add(withChart(bars, "table"), "orders").chart).toBe("table");
  expect(add(withChart(bars, "pie"), "orders").chart).not.toBe("pie");
  expect(add(bars, "sales")).toBe(bars);
});

test("whatever names a measure follows it when it changes, and goes when it goes", () => {
  const id = "sales@1 year@relative";
  const tile = {
    ...withRemark(
      add(blank, "sales", "orders", "region"),
      0,
      [{ shift: "1 year", change: "relative" }],
      model,
    ),
    orderBy: [{ fieldId: id }],
    top: { dimension: "region", count: 3, by: id },
    formats: { [id]: { decimals: 1 } },
    criteria: [
      { fieldId: id, operator: "gt", values: ["0"] },
      { fieldId: "sales", operator: "gt", values: ["5"] },
    ],
  };
  const changed = withMeasureChanged(tile, 0, { toDate: "year" }, model);
  const next = "sales@year to date@1 year@relative";
  expect([changed.orderBy[0].fieldId, changed.top.by, ...Object.keys(changed.formats)]).toEqual([
    next,
    next,
    next,
  ]);
  expect(changed.criteria.map((each) => each.fieldId)).toEqual([next, "sales"]);
  expect(withFieldRaised(tile, "measures", 2, model).measures).toEqual(["orders", "sales", tile.measures[1]]);
  const rest = withoutField(tile, "measures", 0, model);
  expect(rest.measures).toEqual(["orders"]);
  expect(JSON.stringify(rest)).not.toContain("@");
  expect(withoutField(tile, "dimensions", 0, model).top).toBeUndefined();
});

test("a pivot's totals follow its dimensions", () => {
  const pivot = withChart(add(blank, "sales", "region", "channel"), "pivot");
  expect(pivot.totals).toEqual([[], ["channel"], ["region"]]);
  expect(add(pivot, "day").totals).toContainEqual(["region", "channel"]);
  expect(withoutField(pivot, "dimensions", 1, model).totals).toBeUndefined();
});

test("a written tile's text is read as flags and numbers, and keys that are unknown stay", () => {
  const written = {
    chart: "table",
    novel: { a: "1" },
    measures: [{ name: "sales", share: "yes" }, null],
    criteria: [{ fieldId: "region", operator: "eq", values: ["007"] }],
    orderBy: [{ fieldId: "sales", descending: "false" }],
    totals: "no",
  };
  expect(queryOf(readTile(written), "m")).toEqual({
    model: "m",
    measures: [{ name: "sales", share: true }],
    criteria: written.criteria,
    orderBy: [{ fieldId: "sales", descending: false }],
    totals: false,
  });
  const document = { access: { view: ["ann"] }, tiles: [written, written] };
  const next = withTileChanged(document, 0, { ...readTile(written), label: "A" });
  expect(next).toMatchObject({
    access: document.access,
    tiles: [{ novel: { a: "1" }, label: "A" }, written],
  });
  expect(readTile("nonsense")).toEqual({ chart: "table" });
});

test("a filter is written as briefly as it can be", () => {
  const criterion = { fieldId: "region", operator: "in", values: ["East"] };
  const document = withDefault({ filters: ["day"] }, "region", criterion);
  expect(document.filters).toEqual([
    "day",
    { name: "region", default: { operator: "in", values: ["East"] } },
  ]);
  expect(withDefault(document, "region").filters).toEqual(["day", "region"]);
  expect(withoutFilter({ filters: ["day"] }, "day")).toEqual({});
});

test("a new tile takes the first gap, and the others stay where they were", () => {
  const written = { tiles: [{ chart: "bar" }, { chart: "line" }] };
  expect(placesOf(withTile(written, { chart: "number" })).slice(0, 2)).toEqual(placesOf(written));
  const copied = withCopy(withTile({}, { chart: "bar" }), 0);
  expect(placesOf(copied)[1]).toMatchObject({ x: 6, y: 0 });
});

test("the keys move a tile past its neighbour, and never out of the grid", () => {
  const places = [
    { x: 0, y: 0, w: 12, h: 3 },
    { x: 0, y: 3, w: 6, h: 7 },
  ];
  const tops = (all) => all.map((place) => place.y);
  expect(tops(moved(places, 0, [0, 1]))).toEqual([7, 0]);
  expect(tops(moved(places, 1, [0, -1]))).toEqual([7, 0]);
  expect(moved(places, 1, [1, 0])[1].x).toBe(1);
  for (const step of [
    [1, 0],
    [-1, 0],
    [0, -1],
  ])
    expect(moved(places, 0, step)).toEqual(places);
  expect(resized(places, 0, [1, 0])).toEqual(places);
  expect(tops(resized(places, 0, [0, 1]))).toEqual([0, 4]);
});

test("a new tile goes where it is dropped, narrowed to fit, or else into the first gap", () => {
  const taken = [
    { x: 0, y: 0, w: 8, h: 3 },
    { x: 0, y: 3, w: 2, h: 7 },
  ];
  const size = { w: 6, h: 7 };
  expect(freePlace(size, taken)).toEqual({ x: 2, y: 3, ...size });
  expect(freePlace(size, taken, { x: 10.5, y: 1 })).toEqual({ x: 8, y: 0, w: 4, h: 7 });
  expect(freePlace(size, taken, { x: 10.5, y: 5 })).toEqual({ x: 5, y: 3, ...size });
  expect(freePlace(size, taken, { x: 1, y: 1 })).toEqual(freePlace(size, taken));
});

test("a number tile widens for a second measure, and not for a comparison", () => {
  const document = withTile({}, add(blank, "sales"));
  const [one] = document.tiles;
  const widthAs = (tile) => placesOf(withTileChanged(document, 0, tile))[0].w;
  expect(widthAs(withRemark(one, 0, [{ shift: "1 year" }], model))).toBe(4);
  expect(widthAs(add(one, "orders"))).toBe(8);
});

test("an edit keeps what a file says in the shorter ways that the server reads", () => {
  const east = { fieldId: "region", operator: "eq", values: ["East"] };
  const written = { chart: "Bar", dimensions: "channel", measures: "sales", criteria: east };
  const document = { filters: "region", tiles: written };
  const [tile] = tilesOf(document);
  expect(withTileChanged(document, 0, { ...tile, label: "East" }).tiles).toEqual([
    { chart: "bar", label: "East", dimensions: ["channel"], measures: ["sales"], criteria: [east] },
  ]);
  expect(withFilter(document, "day").filters).toEqual(["region", "day"]);
});
