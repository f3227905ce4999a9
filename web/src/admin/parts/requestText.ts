const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };

/** A logged request, whose numbers keep every digit when it is written again. Undefined if it is not an object. */
export function parseRequest(text: string): object | undefined {
  const keepDigits = (_: string, value: unknown, context?: { source: string }): unknown =>
    typeof value === "number" && rawJSON && context ? rawJSON(context.source) : value;
  try {
    return text.trim() === ""
      ? {}
      : /^\s*\{/.test(text)
        ? (JSON.parse(text, keepDigits) as object)
        : undefined;
  } catch {
    return undefined;
  }
}

/** One that was cut short, or was never JSON, is left as it is. */
export function indented(text: string): string {
  const request = parseRequest(text);
  return request ? JSON.stringify(request, null, 2) : text;
}
