// chestlock/report: a profile as a table, a trace for Perfetto or an HTML page. Each function returns text.

export { renderReport } from './html.js';
export { type ProfileTableOptions, renderProfile } from './profile-table.js';
export { renderTrace } from './trace.js';
export type { ReportSource } from './trace-source.js';
