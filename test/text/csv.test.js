import { expect, test } from 'vitest';
import { csvLine } from '../../dist/lib/text/csv.js';

test('quotes only the cells that need it', () => {
  expect(csvLine(['Ada', 7, '', 'a,b', 'say "hi"', 'two\nlines', 'a;b', ' x'])).toBe(
    'Ada,7,,"a,b","say ""hi""","two\nlines","a;b"," x"',
  );
});

test.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '  =1', '＝1'])('keeps %j from being run as a formula', (text) => {
  expect(csvLine([text])).toBe(`'${text}`);
});

test('leaves negative numbers as numbers', () => {
  expect(csvLine([-5, -0.25, -1e-7, '-1.50'])).toBe('-5,-0.25,-1e-7,-1.50');
});

test('lets no text steer a terminal', () => {
  expect(csvLine(['\x1b[2J'])).toBe('\ufffd[2J');
});
