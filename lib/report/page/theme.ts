// The colours of shell.css, for canvases, which can't use CSS variables.

const SERIES_COLOURS = 8;
export const FONT = '12px system-ui, sans-serif';

/** The present value of the CSS variable `--name`. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** The colour of a chart's nth series. Give each series a dash or a shape of its own as well. */
export function seriesColour(index: number): string {
  return colour(`series-${index % SERIES_COLOURS}`);
}

/** Calls back when the reader switches between light and dark. */
export function onThemeChange(listener: () => void): void {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', listener);
}
