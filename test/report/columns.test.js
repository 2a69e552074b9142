import { expect, test } from 'vitest';
import { renderColumns } from '../../dist/lib/report/columns.js';
import { figure } from '../../dist/lib/text/counts.js';

const columns = [
  { title: 'Name', cell: ([name]) => name },
  { title: 'Money', cell: ([, money]) => figure(money), isFigure: true },
];

test('columns line up by what the terminal shows, not by code units', () => {
  expect(
    renderColumns(columns, [
      ['宝箱番', -1234567],
      ['Zoe\u0308', 5],
    ]),
  ).toEqual(['Name         Money', '宝箱番  -1,234,567', 'Zoe\u0308              5']);
});

test('in a narrow terminal text is cut, and figures never are', () => {
  expect(renderColumns(columns, [['Bartholomew', 1234567]], 18)).toEqual(['Name         Money', 'Bartho…  1,234,567']);
});
