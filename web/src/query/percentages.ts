import type { Field, NumberFormat } from "../api/types";
import type { Row } from "./columns";

const isTiny = (value: unknown): boolean => Number(value) !== 0 && Math.abs(Number(value)) < 0.001;

/** Formats by `fieldId`. One decimal place lines a column up, unless it would hide a small value. */
export function alignedPercentages(headers: Field[], rows: Row[]): Record<string, NumberFormat> {
  const aligned = headers.filter(
    ({ format }, index) => format?.style === "percent" && !rows.some((row) => isTiny(row[index])),
  );
  return Object.fromEntries(aligned.map(({ fieldId, format }) => [fieldId, { decimals: 1, ...format }]));
}
