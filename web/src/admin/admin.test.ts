import { expect, test } from "vitest";
import { formatMoment } from "../values/moments";
import { indented, parseRequest } from "./parts/requestText";
import { splitTyped } from "./parts/values";
import { leadingTo, outside, treeOf, unfolded, type Branch } from "./units/tree";

test("a comma of either kind ends a value, unless it is in quotes", () => {
  expect(splitTyped('East, 华东，, "Hong Kong, China",We')).toEqual([
    ["East", "华东", "Hong Kong, China"],
    "We",
  ]);
  expect(splitTyped('"Hong Kong,')).toEqual([[], '"Hong Kong,']);
});

test("a logged request keeps every digit, and one that was cut stays as it is", () => {
  const request = '{"values":[401501121320267725,10.50]}';
  expect(JSON.stringify(parseRequest(request))).toBe(request);
  expect(indented(request)).toContain("    401501121320267725,\n");
  expect(indented(request.slice(0, 20))).toBe(request.slice(0, 20));
  expect([parseRequest(""), parseRequest("[1]")]).toEqual([{}, undefined]);
});

test("the tree is folded, searched and moved within", () => {
  const parents = { hq: null, east: "hq", e1: "east", west: "hq", other: null };
  const tree = treeOf(Object.entries(parents).map(([id, parent]) => ({ id, parent })));
  const ids = (branches: Branch[]) => branches.map(({ id }) => id).join(" ");
  expect(tree.map(({ depth, size }) => `${depth}/${size}`)).toEqual(["0/3", "1/1", "2/0", "1/0", "0/0"]);
  expect(ids(unfolded(tree, ({ id }) => id !== "hq"))).toBe("hq other");
  expect(ids(unfolded(tree, ({ id }) => id === "hq"))).toBe("hq east west other");
  expect(ids(leadingTo(tree, ({ id }) => id === "e1"))).toBe("hq east e1");
  expect(ids(outside(tree, tree[1]!))).toBe("hq west other");
});

test("a moment is shown in the zone that is asked for", () => {
  expect(formatMoment("2025-01-31T16:00:00.25+00:00", "Asia/Shanghai")).toBe("2025-02-01 00:00:00");
});
