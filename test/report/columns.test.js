import { expect, test } from 'vitest';
import { renderColumns } from '../../lib/report/text/columns.ts';
import { figure } from '../../lib/text/counts.ts';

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

test('spare columns go, in their order, before a name is cut short', () => {
  const more = ['Later', 'First'].map((title) => ({ title, cell: () => 1, isFigure: true }));
  const all = columns.toSpliced(1, 0, ...more);
  const titles = (width) => renderColumns(all, [['Bartholomew', 5]], width, ['First', 'Absent', 'Later'])[0];
  expect([32, 31, 24, 16].map(titles)).toEqual([
    'Name         Later  First  Money',
    'Name         Later  Money',
    'Name         Money',
    'Name       Money',
  ]);
});
