// Reading users' text, and making text safe and fit to show.
export { counted, figure } from './counts.js';
export { decodeText, splitLines, type Utf16Encoding, utf16Encoding } from './decode-text.js';
export { describeSystemError, shortPath } from './files.js';
export { isObject, type Misfit, type Schemas, shapeChecker } from './json-shape.js';
export { plainLine, plainText } from './plain-text.js';
export { type CsvRow, readCsv } from './read-csv.js';
export { textWidth } from './width.js';
export { wrap } from './wrap.js';
export { asText, csvLine } from './write-csv.js';
