import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCsv } from '../../lib/text/read-csv.ts';
import { csvLine } from '../../lib/text/write-csv.ts';

test('gives each row the line on which it starts, whatever the line ends', () => {
  expect(readCsv('a; "b;\r\nc" \r\n\r5" nail;"""";\nlast', ';')).toEqual([
    { line: 1, cells: ['a', 'b;\nc'] },
    { line: 3, cells: [''] },
    { line: 4, cells: ['5" nail', '"', ''] },
    { line: 5, cells: ['last'] },
  ]);
});

test.each(['a,"b', '"Hello" she said,b'])('gives nothing for %s', (text) => {
  expect(readCsv(text, ',')).toBeUndefined();
});

test('reads back what we write', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'aø ,;"\n\t') });
  const readsBack = fc.property(fc.array(cell, { minLength: 2 }), (cells) => {
    expect(readCsv(csvLine(cells), ',')).toEqual([{ line: 1, cells }]);
  });
  fc.assert(readsBack, { seed: 1 });
});
