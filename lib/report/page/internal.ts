// What other pages may use of the report's browser code.
export { axis, chart } from './chart.js';
export { element, note, readData, section, show } from './dom.js';
export { BOX, CELL, centreOf, exitPath, linesOf } from './map/shapes.js';
export { type Column, table } from './table.js';
export { seriesColour } from './theme.js';
