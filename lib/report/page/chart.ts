import uPlot from 'uplot';
import { element } from './dom.js';
import { colour, FONT, onThemeChange } from './theme.js';

/** Steps for an axis whose ticks must be whole numbers. */
export const WHOLE_STEPS = Array.from({ length: 15 }, (_, power) =>
  [1, 2, 5].map((digit) => digit * 10 ** power),
).flat();

/** An axis in the page's colours. */
export function axis(options: uPlot.Axis = {}): uPlot.Axis {
  const line = { stroke: (): string => colour('grid'), width: 1 };
  return { stroke: () => colour('muted'), font: FONT, labelFont: FONT, grid: line, ticks: line, ...options };
}

/**
 * A uPlot chart that fills the width of its box and follows the theme. Give colours as functions, so that they are
 * read again. `label` describes it to those who can't see it.
 */
export function chart(
  label: string,
  options: Omit<uPlot.Options, 'width'>,
  data: uPlot.AlignedData,
): { box: HTMLElement; plot: uPlot } {
  const box = element('div', { class: 'chart', role: 'group', 'aria-label': label });
  const plot = new uPlot({ ...options, width: document.body.clientWidth }, data, box);
  // A frame later, since a legend that wraps changes the size of the box that is being observed.
  new ResizeObserver(() =>
    requestAnimationFrame(() => {
      if (box.clientWidth > 0 && box.clientWidth !== plot.width)
        plot.setSize({ width: box.clientWidth, height: plot.height });
    }),
  ).observe(box);
  onThemeChange(() => plot.redraw(false, true));
  return { box, plot };
}
