import type { NumberFormat } from "../api/types";
import type { Language } from "../i18n/language";

const formatters = new Map<string, Intl.NumberFormat>();

function formatter(language: Language, options: Intl.NumberFormatOptions): Intl.NumberFormat {
  const key = language + JSON.stringify(options);
  const made = formatters.get(key) ?? new Intl.NumberFormat(language, options);
  formatters.set(key, made);
  return made;
}

function precisionOf(value: number | string, { style, decimals }: NumberFormat): Intl.NumberFormatOptions {
  const scale = typeof value === "string" ? (value.split(".")[1]?.length ?? 0) : undefined;
  const places = decimals ?? (style === "percent" || style === "compact" ? undefined : scale);
  if (places !== undefined) return { minimumFractionDigits: places, maximumFractionDigits: places };
  // A small value keeps its leading digits, so that it never looks like zero.
  const roundingPriority = "morePrecision";
  if (style === "percent") return { maximumFractionDigits: 1, maximumSignificantDigits: 2, roundingPriority };
  if (style === "compact") return { maximumFractionDigits: 0, maximumSignificantDigits: 3, roundingPriority };
  return { maximumFractionDigits: 2, maximumSignificantDigits: 3, roundingPriority };
}

/**
 * Decimals and large integers come as strings, which `Intl` reads exactly. So they lose digits only where a
 * format asks for fewer. `digits` sets the most significant digits instead.
 */
export function formatNumber(
  value: number | string,
  language: Language,
  format: NumberFormat = {},
  { signed = false, digits: significant }: { signed?: boolean; digits?: number } = {},
): string {
  if (!Number.isFinite(Number(value))) return String(value);
  const digits = formatter(language, {
    style: format.style === "percent" ? "percent" : "decimal",
    notation: format.style === "compact" ? "compact" : "standard",
    useGrouping: format.style !== "plain",
    signDisplay: signed ? "exceptZero" : "negative",
    ...(significant ? { maximumSignificantDigits: significant } : precisionOf(value, format)),
  }).format(value as number | Intl.StringNumericLiteral);
  return digits.replace(/^[+-]?/, (sign) => sign + (format.prefix ?? "")) + (format.suffix ?? "");
}
