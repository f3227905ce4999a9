import { describe, expect, test } from "vitest";
import type { Schemas } from "../../api/types";
import { admins, readAccess, withAccess, type Access } from "./access";
import { closersOf, leavesExportToDefault, linked, viewDeciders, withSources, type Guarded } from "./binding";

describe("editing a document's access", () => {
  const access = {
    rows: "region in user.regions\n",
    view: { roles: ["Admin", "EDITOR"], groups: "finance" },
    export: { groups: ["audit"], maxRows: "9223372036854775807" },
    columns: [
      { field: "phone", mask: "last4", except: { groups: "compliance" } },
      { field: "balance", mask: { sql: "round(value, -4)" } },
      { field: "id_number", hidden: "true" },
    ],
  };
  const document = { from: "t", access, label: "L" };
  const changed = (part: Partial<Access>) => withAccess(document, { ...readAccess(access), ...part });

  test("reads one value as a list, and the lowest of several roles", () => {
    expect(readAccess(access).view).toEqual({ role: "editor", groups: ["finance"] });
    expect(readAccess(access).export).toEqual([
      { role: "admin", groups: ["audit"], maxRows: "9223372036854775807" },
    ]);
  });

  test("leaves what was not changed as it was written, and in its place", () => {
    expect(JSON.stringify(changed({}))).toBe(JSON.stringify(document));
    expect(changed({ view: admins }).access).toEqual({ ...access, view: { roles: ["admin"] } });
  });

  test("keeps the meaning of the other column rules when one is removed", () => {
    expect(changed({ columns: readAccess(access).columns.toSpliced(1, 1) }).access).toHaveProperty(
      "columns",
      [
        { field: "phone", mask: "last4", except: { groups: ["compliance"] } },
        { field: "id_number", hidden: true },
      ],
    );
  });

  test("removing the last export grant leaves export to admins, rather than to everyone", () => {
    expect(changed({ export: [] }).access).toHaveProperty("export", []);
  });

  test("a limit may be typed with separators, and one that is no number is left for the server to refuse", () => {
    const limits = ["10,000", "many", " "].map((maxRows) => ({ ...admins, maxRows }));
    const written = readAccess(changed({ export: limits }).access).export;
    expect(written?.map(({ maxRows }) => maxRows)).toEqual(["10000", "many", ""]);
  });

  test("with no rule left there is no access", () => {
    expect(changed({ view: undefined, export: undefined, rows: " ", columns: [] })).toEqual({
      from: "t",
      label: "L",
    });
  });
});

describe("what binds a resource", () => {
  type Id = Schemas["GrantedResource"];
  const id = (text: string): Id => ({ kind: text.split(" ")[0] as Id["kind"], name: text.split(" ")[1]! });
  const listed = (text: string, access: unknown, ...reads: string[]) => ({
    ...id(text),
    label: null,
    access,
    reads: reads.map(id),
    unsettled: false,
  });
  const view = { groups: ["a"] };
  const all = linked([
    listed("dataset x", { view, export: [view] }),
    listed("dataset open", null),
    listed("model x", null, "dataset x", "dataset open"),
    listed("model own", { view }, "dataset x", "dataset open", "dataset absent"),
    listed("dashboard d", null, "model x", "model own"),
    listed("report r", null, "dataset x"),
  ]);
  const [, open, model, own, dashboard, report] = all;
  const named = (resources: Guarded[]) => resources.map(({ kind, name }) => `${kind} ${name}`);

  test("its own view replaces those of what it reads, but other rules add up", () => {
    expect(named(viewDeciders(own!))).toEqual(["model own"]);
    expect(named(viewDeciders(dashboard!))).toEqual(["dataset x", "model own"]);
    expect(named(withSources(dashboard!))).toEqual([
      "dashboard d",
      "model x",
      "dataset x",
      "dataset open",
      "model own",
    ]);
  });

  test("one dataset with no export list is enough for the default to bind", () => {
    expect([model, report].map((each) => leavesExportToDefault(each!))).toEqual([true, false]);
  });

  test("a dataset is closed by its protected readers until it has rules of its own", () => {
    expect(named(closersOf(open!, all))).toEqual(["model own"]);
    expect(closersOf(all[0]!, all)).toEqual([]);
  });
});
