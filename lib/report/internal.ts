// What the other parts may use of the reports, beyond their public names.
export type { MapLayout } from './html/data.js';
export { layOutMap } from './html/map.js';
export { type PageBundle, renderPage } from './html/shell.js';
export { renderSweepPage } from './sweep/html.js';
export { type Column, clip, renderColumns } from './text/columns.js';
export { profileTable } from './text/profile-table.js';
export { renderStandings } from './text/standings.js';
export { renderSweepCsv } from './text/sweep-csv.js';
export { renderSweepSummary } from './text/sweep-summary.js';
export { renderWorld } from './text/world-listing.js';
