// The script of a contention sweep's page.
import { button, element, note, readData, section, show } from '../../page/dom.js';
import { type Column, table } from '../../page/table.js';
import { colour, onThemeChange, seriesColour } from '../../page/theme.js';
import type { Plot, SweepPageData } from '../data.js';
import { drawPlot, type Palette } from './plot.js';

/** A saved plot is for white paper, whatever the reader's theme, and of one width whatever their window's. */
const PAPER: Palette = {
  ink: '#000000',
  grid: '#dfe3e8',
  series: ['#0072b2', '#d55e00', '#009e73', '#b8608f', '#c48500', '#3d9bd1', '#1b2027', '#7d8590'],
};
const SAVED_WIDTH = 560;
const VERDICTS_SHOWN = 8;
const ROWS_SHOWN = 50;

function save(plot: Plot): void {
  const text = new XMLSerializer().serializeToString(drawPlot(plot, PAPER, SAVED_WIDTH).svg);
  element('a', { href: `data:image/svg+xml,${encodeURIComponent(text)}`, download: `${plot.id}.svg` }).click();
}

function plotSection(plot: Plot): HTMLElement {
  const [box, caption] = [element('div', { class: 'chart' }), note()];
  let drawnWidth = 0;
  const draw = (): void => {
    drawnWidth = box.clientWidth;
    const palette = { ink: colour('ink'), grid: colour('grid'), series: PAPER.series.map((_, at) => seriesColour(at)) };
    const { svg, hidesZeros } = drawPlot(plot, palette, drawnWidth);
    box.replaceChildren(svg);
    caption.textContent = `${plot.caption}${hidesZeros ? ' Points at 0 are off this scale.' : ''}`;
  };
  // Drawing changes the box's height, which an observer must not do while it is being told of a size.
  new ResizeObserver(() => requestAnimationFrame(() => box.clientWidth !== drawnWidth && draw())).observe(box);
  onThemeChange(draw);
  const foot = element(
    'div',
    { class: 'foot' },
    caption,
    button('Save as SVG', () => save(plot)),
  );
  return section(plot.id, plot.title, box, foot);
}

function verdictList(verdicts: readonly string[]): HTMLElement {
  const lines = verdicts.map((verdict) => element('p', { class: 'verdict' }, verdict));
  const rest = lines.splice(VERDICTS_SHOWN);
  const more = element('details', {}, element('summary', { class: 'note' }, `${rest.length} more`), ...rest);
  return element('div', { id: 'verdicts' }, ...lines, rest.length > 0 ? more : '');
}

const { verdicts, warnings, method, plots, titles, rows } = readData<SweepPageData>();
type Row = (typeof rows)[number];
const columns = titles.map(
  (title, at): Column<Row> => ({ title, value: (row) => row[at]?.[0] ?? '', render: (row) => row[at]?.[1] ?? '' }),
);
show(
  verdictList(verdicts),
  ...warnings.map((warning) => element('p', { class: 'warning' }, warning)),
  note(method),
  element('div', { class: 'plots' }, ...plots.map(plotSection)),
  section(
    'cells',
    'Cells',
    note('± is the margin of the 95% interval.'),
    table('Cells', columns, rows, { firstRows: ROWS_SHOWN }),
  ),
);
