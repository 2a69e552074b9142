// Checks the HTML report, the benchmark page and a sweep's page in headless Chromium: `npm run test:report`.
import './check-report/timeline.js';
import './check-report/selection.js';
import './check-report/figures.js';
import './check-report/layout.js';
import './check-report/benchmarks.js';
import './check-report/sweep.js';
import './check-report/scale.js';
