// The build makes this module from page/main.ts.
import type { PageBundle } from '../../lib/report/html-shell.js';

declare const bundle: PageBundle;
export default bundle;
