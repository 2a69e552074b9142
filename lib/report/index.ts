// chestlock/report: a profile as a table, a trace for Perfetto or an HTML page. Each function returns text.

export { renderReport } from './html/html.js';
export { type ProfileTableOptions, renderProfile } from './text/profile-table.js';
export type { ReportSource } from './trace/source.js';
export { renderTrace } from './trace/trace.js';
