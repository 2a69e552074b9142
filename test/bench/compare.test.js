import { expect, test } from 'vitest';
import { compareResults } from '../../bench/report/compare.ts';
import { parseResult } from '../../bench/report/read-result.ts';
import { newHeader } from '../../bench/run.ts';

function result(perSecond, marginPercent, range = [1, 2]) {
  const figures = [{ name: 'ratio', unit: 'x', value: (range[0] + range[1]) / 2, range }];
  return { ...newHeader(40, 5), cases: [{ id: 'x', rows: [{ name: 'å', perSecond, marginPercent }], figures }] };
}

test.each([
  [result(130, 5, [3, 4]), ['faster', 'higher']],
  [result(70, 5, [0.2, 0.9]), ['slower', 'lower']],
  [result(130, 25, [1.9, 4]), ['noise', 'noise']],
  [result(108, 0), ['noise', 'noise']],
])('a change is real when it is large and the intervals are apart (%#)', (now, verdicts) => {
  const { changes, cautions } = compareResults(result(100, 5), now);
  expect([changes.map(({ verdict }) => verdict), cautions]).toEqual([verdicts, []]);
});

test('another machine is pointed out', () => {
  const old = result(100, 5);
  const { cautions } = compareResults({ ...old, machine: { ...old.machine, node: '1.2.3' } }, old);
  expect(cautions).toEqual([expect.stringContaining('Node 1.2.3')]);
});

test('a result is read however it was saved', () => {
  const saved = result(100, 5);
  const text = JSON.stringify(saved, undefined, 2);
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const bytes of [
    Buffer.from(windows),
    Buffer.from(windows, 'utf16le'),
    Buffer.from(text, 'latin1'),
    Buffer.from(`\n> chestlock@1.0.0 bench\n> npm run build\n\n\n> node build.js\n\n${text}`),
  ]) {
    expect(parseResult('old.json', bytes)).toEqual(saved);
  }
});

test.each([
  ['', 'not a result'],
  ['null', 'not a result'],
  ['{"format":1,"standings":[]}', 'not a result'],
  [JSON.stringify(result(1, 1)).slice(0, -9), 'cut short'],
  [JSON.stringify({ ...result(1, 1), format: 2 }), 'it has format 2'],
  [JSON.stringify(result('fast', 1)), 'damaged at cases[0].rows[0].perSecond'],
  [JSON.stringify({ ...result(1, 1), cases: {} }), 'damaged at cases'],
])('another file is refused (%#)', (text, cause) => {
  expect(() => parseResult('old.json', Buffer.from(text))).toThrow(cause);
});
