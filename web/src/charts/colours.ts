// Charts are SVG whose colours are CSS variables, so they follow the theme and the printer without a redraw.
import "./palette.css";

export const COLOURS = 12;
export const OTHER_COLOUR = "var(--series-other)";
export const FADED = 0.25;

export const colourAt = (place: number): string => `var(--series-${(place % COLOURS) + 1})`;

/** Colours for up to `COLOURS` keys, all different. */
export type Palette = (keys: string[]) => string[];

/** A key keeps its colour while others come and go, so that a filter does not repaint what it leaves. */
export function createPalette(): Palette {
  const places = new Map<string, number>();
  return (keys) => {
    if (new Set([...places.keys(), ...keys]).size > COLOURS) places.clear();
    return keys.map((key) => {
      places.set(key, places.get(key) ?? places.size);
      return colourAt(places.get(key)!);
    });
  };
}
