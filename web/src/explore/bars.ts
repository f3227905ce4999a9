/** Where each value's bar starts and how long it is, as fractions of the room. Bars grow from zero, either way. */
export function barScale(values: unknown[]): (value: unknown) => { start: number; length: number } {
  const sizeOf = (value: unknown) => (Number.isFinite(Number(value)) ? Number(value) : 0);
  const sizes = values.map(sizeOf);
  const least = Math.min(0, ...sizes);
  const span = Math.max(0, ...sizes) - least || 1;
  return (value) => ({
    start: (Math.min(0, sizeOf(value)) - least) / span,
    length: Math.abs(sizeOf(value)) / span,
  });
}
