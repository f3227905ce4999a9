import { expect, test } from "vitest";
import { offersAfter } from "../code/completion";
import { tokensOf } from "../code/tokens";
import { datasetsIn } from "./statement";

const datasets = [{ name: "Accounts" }, { name: "客户" }, { name: "cash flow" }];
const aliasesIn = (sql) =>
  datasetsIn(tokensOf(sql), datasets).map(({ dataset, alias }) => `${dataset.name}:${alias}`);

test("datasets are found with their aliases, in an unfinished statement too", () => {
  expect(aliasesIn(`select a. from accounts a left join 客户 on 1, "cash flow" as "c f" where`)).toEqual([
    "Accounts:a",
    "客户:客户",
    "cash flow:c f",
  ]);
  expect(aliasesIn("select 1, accounts, 'from accounts' -- from accounts")).toEqual([]);
});

test("what is offered suits the place, and is quoted where it must be", () => {
  const fields = ["order", "unit price", "金额"].map((name) => ({ fieldName: name, displayName: name }));
  const vocabulary = { tables: [{ alias: "a", fields }], datasets, functions: [], keywords: [] };
  const after = (sql) => offersAfter(tokensOf(sql), vocabulary).map(({ apply }) => apply);
  expect(after("select A.")).toEqual(['"order"', '"unit price"', "金额"]);
  expect(after("select * from")).toEqual(["Accounts", "客户", '"cash flow"']);
  expect(after("select 1 as")).toEqual([]);
});
