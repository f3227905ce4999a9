import type { Role } from "../../api/types";
import { isMap, isSameValue, keysOf, listOf, textOf } from "../../drafts/documents";
import { parseNumber } from "../../filters/typed";

/** Whoever has the role or a higher one, or is in one of the groups. */
export interface Audience {
  role: Role;
  groups: string[];
}

export interface ExportGrant extends Audience {
  /** As typed. Empty for no limit. */
  maxRows: string;
}

export const treatments = ["hidden", "last4", "first1", "email", "stars", "sql"] as const;

export interface ColumnRule {
  field: string;
  treatment: (typeof treatments)[number];
  sql: string;
  except: Audience;
}

/** A document's `access`, as a form holds it. */
export interface Access {
  view?: Audience;
  export?: ExportGrant[];
  rows: string;
  columns: ColumnRule[];
}

export const admins: Audience = { role: "admin", groups: [] };
export const lowestRoleFirst: Role[] = ["viewer", "editor", "admin"];

function readAudience(written: unknown): Audience {
  const roles = listOf(keysOf(written).roles).map((role) => textOf(role).toLowerCase());
  return {
    role: lowestRoleFirst.find((role) => roles.includes(role)) ?? "admin",
    groups: listOf(keysOf(written).groups).map(textOf),
  };
}

function readColumnRule(written: unknown): ColumnRule {
  const { field, mask, except } = keysOf(written);
  const named = treatments.find((treatment) => treatment === textOf(mask).toLowerCase());
  return {
    field: textOf(field),
    treatment: isMap(mask) ? "sql" : (named ?? "hidden"),
    sql: textOf(keysOf(mask).sql),
    except: readAudience(except),
  };
}

const readExportGrant = (written: unknown): ExportGrant => ({
  ...readAudience(written),
  maxRows: textOf(keysOf(written).maxRows),
});

export function readAccess(written: unknown): Access {
  const keys = keysOf(written);
  return {
    view: keys.view ? readAudience(keys.view) : undefined,
    export: keys.export ? listOf(keys.export).map(readExportGrant) : undefined,
    rows: textOf(keys.rows),
    columns: listOf(keys.columns).map(readColumnRule),
  };
}

export const isAdminsAlone = ({ role, groups }: Audience): boolean => role === "admin" && groups.length === 0;

const writeAudience = ({ role, groups }: Audience) => ({
  ...((role !== "admin" || groups.length === 0) && { roles: [role] }),
  ...(groups.length > 0 && { groups }),
});

const writeExportGrant = ({ maxRows, ...audience }: ExportGrant) => ({
  ...writeAudience(audience),
  ...(maxRows.trim() !== "" && { maxRows: parseNumber(maxRows) ?? maxRows }),
});

const writeColumnRule = ({ field, treatment, sql, except }: ColumnRule) => ({
  field: field.trim(),
  ...(treatment === "hidden" ? { hidden: true } : { mask: treatment === "sql" ? { sql } : treatment }),
  ...(!isAdminsAlone(except) && { except: writeAudience(except) }),
});

/** A key is undefined where the document must not have it. */
const writeAccess = (access: Access): Record<string, unknown> => ({
  view: access.view && writeAudience(access.view),
  export: access.export?.map(writeExportGrant),
  rows: access.rows.trim() || undefined,
  columns: access.columns.length > 0 ? access.columns.map(writeColumnRule) : undefined,
});

/** What has not been changed stays as it was written, so that a comparison of versions shows only the change. */
export function withAccess(document: Record<string, unknown>, access: Access): Record<string, unknown> {
  const { access: written, ...rest } = document;
  const before = writeAccess(readAccess(written));
  const changes = Object.entries(writeAccess(access)).filter(([key, now]) => !isSameValue(now, before[key]));
  const merged = Object.entries({ ...keysOf(written), ...Object.fromEntries(changes) });
  const kept = merged.filter(([, value]) => value !== undefined);
  return kept.length > 0 ? { ...document, access: Object.fromEntries(kept) } : rest;
}
