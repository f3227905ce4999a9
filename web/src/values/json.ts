function keepDigits(_: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? "";
  return typeof value === "number" && source.length > 15 && source !== String(value) ? source : value;
}

/** A number that a double cannot hold becomes a string of its digits. */
export const parseExactly = (text: string): unknown => JSON.parse(text, keepDigits);
