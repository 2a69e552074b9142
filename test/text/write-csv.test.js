import { expect, test } from 'vitest';
import { asText, csvLine } from '../../lib/text/write-csv.ts';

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

test('marks as text the names that a spreadsheet would turn into values, and no others', () => {
  const values = ['007', '0.10', '1e5', '1/2', '5%', '$3', '-5', '12:30 pm', 'Mar 1', '1-September', 'true', '#N/A'];
  expect(values.map(asText)).toEqual(values.map((name) => `'${name}`));
  const words = ['greedy', 'v2', '2-step', 'decay 0.5', 'May', 'e', '戦略1'];
  expect(words.map(asText)).toEqual(words);
});
