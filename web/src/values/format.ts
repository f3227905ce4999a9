import type { Field, Grain, NumberFormat } from "../api/types";
import { common } from "../i18n/common";
import type { Language } from "../i18n/language";
import { formatNumber } from "./numbers";
import { formatPeriod } from "./periods";
import { isDated, isNumeric } from "./types";

export interface Showing {
  grain?: Grain;
  /** Replaces the field's own. */
  format?: NumberFormat;
  /** An integer that is no measure may be an id or a year, so it gets no separators; nor is a double rounded. */
  isMeasure?: boolean;
  /** A change has a plus sign when it is a rise. */
  signed?: boolean;
}

/** Any value of an answer, as text. Null is empty: where it needs a name, use `common.noValue`. */
export function formatValue(
  value: unknown,
  field: Pick<Field, "type" | "format">,
  language: Language,
  { grain, format = field.format, isMeasure, signed }: Showing = {},
): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean" && field.type === "boolean") return common[language][value ? "yes" : "no"];
  if (typeof value !== "string" && typeof value !== "number") return JSON.stringify(value);
  if (isNumeric(field.type) && (format || isMeasure || field.type === "decimal")) {
    return formatNumber(value, language, format, { signed });
  }
  if (typeof value === "string" && isDated(field.type)) {
    return grain ? formatPeriod(value, grain, language) : value.replace("T", " ");
  }
  return String(value);
}
