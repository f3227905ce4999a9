/** The values that a comma has ended, and the text after them. A comma within quotes ends none. */
export function splitTyped(text: string): [ended: string[], rest: string] {
  const pieces = [...text.matchAll(/(\s*"[^"]*"\s*|(?!\s*")[^,，]*)[,，]/gy)];
  const used = pieces.reduce((length, [piece]) => length + piece.length, 0);
  return [pieces.flatMap(([, value]) => valueIn(value!)), text.slice(used)];
}

/** None if it is blank. */
export function valueIn(text: string): string[] {
  const value = text.trim().replace(/^"(.*)"$/, "$1");
  return value === "" ? [] : [value];
}
