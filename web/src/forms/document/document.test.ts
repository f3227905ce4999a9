import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readComparison, readPair, writeComparison } from "./comparisons";
import { dimensionNode, firstDocument } from "./defaults";
import { readMeasure } from "./measures";
import { withKeys, withLabel } from "./nodes";
import { withName } from "./references";
import { describePart, removal } from "./removal";
import { findField, scopeOf } from "./scope";
import { withAlias, withFrom, withJoin } from "./sources";
import { suggestJoins } from "./suggestions";
import { faultyTerm, joinTerms, splitTerms } from "./terms";
import { problemsByLine, readYaml, writeYaml } from "./yamlText";

const dataset = (name, key, types) => ({
  name,
  label: name,
  key,
  time: null,
  fields: Object.entries(types).map(([fieldName, type]) => ({ fieldName, displayName: fieldName, type })),
});

const payments = dataset("payments", ["id"], {
  id: "integer",
  AccountNo: "string",
  payee_account_no: "string",
  branch_id: "integer",
  amount: "decimal",
  paid: "timestamp",
  'the "note"': "string",
  order: "boolean",
});
const accounts = dataset("accounts", ["account_no"], {
  account_no: "string",
  amount: "decimal",
  opened: "date",
});
const branches = dataset("branches", ["id"], { id: "integer", region: "string" });
const refunds = dataset("refunds", [], { payment_id: "integer" });
const strangers = dataset("strangers", ["branch_id"], { branch_id: "string", id: "integer" });
const datasets = [strangers, refunds, payments, accounts, branches];
const scopeIn = (document) => scopeOf(document, (name) => datasets.find((each) => each.name === name));
const scope = scopeIn({
  from: { dataset: "payments", as: "p" },
  measures: [
    { name: "n", sql: "" },
    { name: "m", sql: "" },
  ],
});

describe("conditions", () => {
  test.each([
    ["a = 1 and b between 1 and 2 AND c", ["a = 1", "b between 1 and 2", "c"]],
    ["a and b or c", ["a and b or c"]],
    [
      "(a or b) and case when c and d then t.end end and e",
      ["(a or b)", "case when c and d then t.end end", "e"],
    ],
    [`a = ' and ' and "b and c" /* and */\n`, ["a = ' and '", `"b and c" /* and */`]],
  ])("%s is split where that keeps its meaning", (sql, terms) => expect(splitTerms(sql)).toEqual(terms));

  test("no term reaches into its neighbour", () => {
    expect(joinTerms(["a or b", "", "c -- why", "d"])).toBe("(a or b) and c -- why\n and d");
  });

  test.each([
    ['the "note"', "eq", ["it's"], `p."the ""note""" = 'it''s'`],
    ["AccountNo", "notIn", ["007", "a,b"], "coalesce(p.AccountNo not in ('007', 'a,b'), true)"],
    ["AccountNo", "contains", ["50%"], "contains(lower(p.AccountNo), lower('50%'))"],
    ["amount", "between", ["-0.10", "401501121320267725"], "p.amount between -0.10 and 401501121320267725"],
    ["paid", "lte", ["2025-01-31"], "p.paid::date <= date '2025-01-31'"],
    ["paid", "since", ["30"], "p.paid::date >= current_date - 30"],
    ["order", "ne", ["true"], `p."order" is distinct from true`],
    ["paid", "isNull", [], "p.paid is null"],
  ])("%s %s is written, and read back", (name, operator, values, sql) => {
    const comparison = { field: findField(scope, { name }), operator, values };
    expect(writeComparison(comparison)).toBe(sql);
    expect(readComparison(sql, scope)).toEqual(comparison);
  });

  test.each([
    "paid <= '2025-01-31'",
    "AccountNo not in ('a')",
    "AccountNo = ''",
    "AccountNo = 7",
    "AccountNo = e'a\\n'",
    "amount > 1 + 1",
    "amount > 1 -- why",
    "unknown = 1",
  ])("%s stays SQL, since the form would misstate it", (sql) =>
    expect(readComparison(sql, scope)).toBeUndefined(),
  );

  test("a problem is laid on a term only if it is surely that one's", () => {
    const terms = ["", "p.amount not between 1 and 2", "p.amont > 1"];
    expect(faultyTerm(terms, scope, 'unknown field "p.amont"; did you mean "p.amount"?')).toBe(2);
    expect(faultyTerm(terms, scope, "syntax error")).toBe(-1);
    expect(faultyTerm(terms.slice(0, 2), scope, "syntax error")).toBe(1);
  });

  test("a pair is read either way round", () => {
    const joined = scopeIn({ from: "payments", joins: { dataset: "accounts", as: "a" } });
    expect(readPair("accountno = A.account_no", joined, "a")).toMatchObject({
      own: { name: "account_no" },
      other: { name: "AccountNo" },
    });
    expect(readPair("a.amount > payments.amount", joined, "a")).toBeUndefined();
  });
});

test.each([
  ["COUNT(*)", { way: "rows", filter: "" }],
  ["count(distinct accountno)", { way: "distinct" }],
  ["sum(p.amount) filter (where (a or b) and c = ')')", { way: "sum", filter: "(a or b) and c = ')'" }],
  ["n / M", { way: "formula", left: "n", sign: "/", right: "m" }],
  ["sum(amount) filter (where a) / sum(amount) filter (where b)", undefined],
  ["sum(amount * 2)", undefined],
])("the measure %s", (sql, recipe) => {
  expect(readMeasure(sql, scope)).toEqual(recipe && expect.objectContaining(recipe));
});

describe("joins", () => {
  const suggested = (document) =>
    suggestJoins(document, scopeIn(document), datasets).map(
      ({ dataset, pairs: [{ own, other }] }) => `${dataset.name}.${own}=${other}`,
    );

  test("are ranked by keys, names and types, and not offered twice", () => {
    expect(suggested({ from: "payments" })).toEqual([
      "accounts.account_no=AccountNo",
      "branches.id=branch_id",
      "accounts.account_no=payee_account_no",
      "refunds.payment_id=id",
    ]);
    const joins = [{ dataset: "accounts", condition: "accounts.account_no = payments.AccountNo" }];
    expect(suggested({ from: "payments", joins }).join()).not.toMatch(/AccountNo/);
  });

  test("a dataset that has not been read is suggested by its name alone", () => {
    const unread = [accounts, branches, refunds].map((each) => ({ ...each, key: [], fields: null }));
    const document = { from: "payments" };
    expect(suggestJoins(document, scopeIn(document), unread)).toMatchObject([
      { dataset: { name: "accounts" }, pairs: [{ other: "AccountNo" }] },
      { dataset: { name: "branches" }, pairs: [{ other: "branch_id" }] },
    ]);
  });

  test("a new one makes no name ambiguous, and takes a free alias", () => {
    const first = { from: "payments", where: "amount > 0 and paid is null", columns: ["amount", "paid"] };
    const second = withJoin(first, scopeIn(first), accounts);
    expect(second).toMatchObject({
      where: "payments.amount > 0 and paid is null",
      columns: ["payments.amount", "paid"],
    });
    expect(withJoin(second, scopeIn(second), accounts).joins[1].as).toBe("accounts_2");
  });
});

test("a joined field does not take over the uses of a computed column of its name", () => {
  const report = {
    from: "payments",
    where: "region = 'x'",
    columns: [{ name: "region", sql: "left(AccountNo, 2)" }],
  };
  expect(withJoin(report, scopeIn(report), branches)).toMatchObject({
    where: "region_2 = 'x'",
    columns: [{ name: "region_2" }],
  });
});

describe("uses", () => {
  const model = {
    from: { dataset: "payments", as: "p" },
    joins: [
      { dataset: "accounts", as: "a", condition: "a.account_no = p.AccountNo" },
      { dataset: "branches", as: "b", condition: "b.id = a.amount" },
    ],
    where: "p.amount > 0 and region = 'a.x'",
    time: "opened",
    dimensions: ["a.opened", "p.paid", { name: "month", sql: "extract(month from paid)" }],
    measures: [
      { name: "branch_id", sql: "sum(branch_id)" },
      { name: "closing", sql: "sum(p.amount)", last: "opened" },
      { name: "ratio", sql: "branch_id / closing" },
    ],
    detail: ["a.amount"],
    access: { rows: "a.account_no in user.accounts" },
  };
  const uses = scopeIn(model);
  const followers = (key, place) => removal(model, uses, { key, place }).followers.map(describePart);

  test("go with a join, however indirect, but access stays and detail does not open", () => {
    expect(removal(model, uses, { key: "joins", place: 0 }).document).toEqual({
      from: model.from,
      where: "p.amount > 0",
      dimensions: model.dimensions.slice(1),
      measures: model.measures.slice(0, 1),
      detail: "false",
      access: model.access,
    });
  });

  test("a balance goes with its dimension, rather than add up every day", () => {
    expect(followers("dimensions", 0)).toEqual(["opened", "closing", "ratio"]);
    expect(followers("dimensions", 1)).toEqual([]);
  });

  test("follow a new alias, but text does not", () => {
    const renamed = withAlias(model, uses, 1, "my account");
    expect(renamed.joins[1].condition).toBe(`b.id = "my account".amount`);
    expect(renamed.dimensions[0]).toBe("my account.opened");
    expect(renamed.access.rows).toBe(`"my account".account_no in user.accounts`);
    expect(renamed.where).toBe(model.where);
  });

  test("follow a new name, but a field or a unit of that name does not", () => {
    const { measures } = withName(model, uses, "branch_id", "total");
    expect(measures.map(({ sql }) => sql)).toEqual(["sum(branch_id)", "sum(p.amount)", "total / closing"]);
    expect(withName(model, uses, "month", "m").dimensions[2]).toEqual({
      name: "m",
      sql: "extract(month from paid)",
    });
  });

  test("another first dataset keeps what it has too", () => {
    const report = { from: "payments", columns: ["payments.amount", "payments.paid"], orderBy: "paid desc" };
    expect(withFrom(report, scopeIn(report), accounts).document).toEqual({
      from: "accounts",
      columns: ["accounts.amount"],
    });
  });

  test("a second dimension of one name gets its own", () => {
    const document = { ...model, dimensions: ["p.amount"] };
    const node = dimensionNode(document, scopeIn(document), findField(uses, { alias: "a", name: "amount" }));
    expect(node).toMatchObject({ name: "a_amount", sql: "a.amount" });
  });
});

test("a first model sums no id", () => {
  expect(firstDocument("model", payments, ({ way }) => way)).toMatchObject({
    time: "paid",
    dimensions: ["payments.paid", 'payments.the "note"', "payments.order"],
    measures: [{ sql: "count(*)" }, { name: "sum_amount", sql: "sum(payments.amount)" }],
  });
});

test("keys that the form does not know stay where they are", () => {
  expect(Object.keys(withKeys({ from: "t", odd: "1", access: {} }, { where: "x" }))).toEqual([
    "from",
    "odd",
    "where",
    "access",
  ]);
  expect(withLabel({ field: "a", label: "A" }, "")).toBe("a");
  expect(withLabel({ field: "a", label: "A", odd: "1" }, "")).toEqual({ field: "a", odd: "1" });
});

describe("YAML", () => {
  test("every scalar is text", () => {
    const document = {
      a: "007",
      b: "no",
      c: "1.10",
      d: "null",
      e: null,
      f: [{ g: "x, y: {z}", h: "", i: "a\n" }],
    };
    expect(readYaml("a: 007\nb: no\nc: 1.10\ne:")).toEqual({
      document: { a: "007", b: "no", c: "1.10", e: null },
    });
    expect(readYaml(writeYaml(document))).toEqual({ document });
    expect(writeYaml({ decimals: 2, shown: true })).toBe("decimals: 2\nshown: true\n");
  });

  test.each([
    ["a: 1\nb: [", 2],
    ["a: 1\na: 2", 2],
    ["a: 1\n---\nb: 2", 2],
    ["a: &x [*x]", 1],
    ["", 1],
  ])("%j is a fault", (text, line) => expect(readYaml(text)).toMatchObject({ fault: { line } }));

  test.each(["reports", "models"])("the example %s come back whole", (file) => {
    for (const text of readFileSync(`../examples/bank/${file}.yaml`, "utf8").split("\n---\n")) {
      const { document } = readYaml(text);
      expect(document.kind).toBeDefined();
      expect(readYaml(writeYaml(document))).toEqual({ document });
    }
  });
});

test("a problem goes to the line of its path, or of the nearest part that is there", () => {
  const text = "from: a\njoins:\n  - dataset: b\n  - dataset: c\n    condition:\n      x = y\n";
  const paths = ["joins[1].condition", "joins[0].condition", "joins[0]", "columns", ""];
  const lines = problemsByLine(
    text,
    paths.map((path) => ({ path, message: `<${path}>` })),
  );
  expect(Object.fromEntries(lines)).toEqual({
    1: "<columns>\n<>",
    3: "<joins[0].condition>\n<joins[0]>",
    5: "<joins[1].condition>",
  });
});
