// What the page does in a browser is checked by `npm run test:report`.
import { createHash } from 'node:crypto';
import { generateWorld, simulate } from 'chestlock';
import { renderReport } from 'chestlock/report';
import { beforeAll, describe, expect, test } from 'vitest';
import { renderPage } from '../../lib/report/html/shell.ts';
import { HOSTILE_NAME, hold, profileOf, queueingEvents, wait, withProfile } from './made-up-profiles.js';

const dataOf = (html) => JSON.parse(html.match(/<script type="application\/json" id="data">(.*?)<\/script>/s)[1]);
const queue = [hold(4, 8, 0, 2), wait(6, 8, 1, 2.5, 4), hold(6, 8, 2.5, 3), hold(6, 9, 4, 5)];

test('no title or data can become markup', () => {
  const title = `</title>&amp;${HOSTILE_NAME}`;
  const data = { [HOSTILE_NAME]: ['<!--<script>', '</SCRIPT ', '\u2028', '\ud800', '$&'] };
  const render = (page) => renderPage({ bundle: { script: '', style: '' }, ...page });
  const html = render({ title, data });
  expect(dataOf(html)).toEqual(data);
  expect(html.match(/</g)).toEqual(render({ title: '', data: 0 }).match(/</g));
  expect(html).toContain('<h1>&lt;/title>&amp;amp;');
});

test("the policy admits the page's own script and style and nothing else, and uPlot's licence is there", () => {
  const html = renderReport(profileOf(queue));
  const hash = (tag) =>
    createHash('sha256')
      .update(html.match(new RegExp(`<${tag}>(.*?)</${tag}>`, 's'))[1])
      .digest('base64');
  expect(html).toContain(
    `default-src 'none'; script-src 'sha256-${hash('script')}'; style-src 'sha256-${hash('style')}';`,
  );
  expect(html).toMatch(/Includes uplot.*Leon Sorokin.*Permission is hereby granted/s);
});

test('the timeline has every event, with its lock, its holder and its hand-over', () => {
  const { run, game, totals, bottleneck } = dataOf(renderReport(profileOf(queue)));
  expect(run.locks.name).toEqual(['L8', 'L9']);
  expect(run.tracks[1]).toMatchObject({
    name: 'T6',
    waits: { stepNs: [1e6], lengthNs: [1.5e6], lock: [0], other: [0], delayNs: [0] },
    holds: { stepNs: [2.5e6, 1.5e6], lengthNs: [5e5, 1e6], lock: [0, 1], other: [0, -1], delayNs: [5e5, 0] },
  });
  expect(run.blame).toEqual({ holder: [0], waiter: [1], lock: [0], waits: [1], waitMs: [1.5] });
  expect(totals).toEqual({ acquisitions: 3, contended: 1, waitMs: 1.5 });
  expect(bottleneck).toMatch(/"L8".*T4/);
  expect(game).toBeUndefined();
});

test('a holder with no record of its own is named all the same', () => {
  const { run } = dataOf(renderReport(profileOf([{ ...wait(6, 8, 0, 2), holders: [{ threadId: 3, ms: 2 }] }])));
  expect(run.tracks.map(({ name }) => name)).toEqual(['thread 3', 'T6']);
  expect(run.tracks[1].waits.holders).toEqual([[[0, 2e6, -1]]]);
});

test('a long table is cut, but every lock keeps its waiting and its blame', () => {
  const events = Array.from({ length: 2500 }, (_, at) => wait(1, at, at, at + 1, 2));
  const { locks, run } = dataOf(renderReport({ ...profileOf(events), events: [], droppedEvents: 2500 }));
  expect([locks.rows.length, locks.total]).toEqual([2000, 2500]);
  expect(run.locks.waitMs).toEqual(events.map(() => 1));
  expect(new Set(run.blame.lock).size).toBe(2500);
});

describe('a game', () => {
  let result;
  beforeAll(async () => {
    result = await simulate({ players: [{ name: 'Ann' }], moves: 1, seed: 1 });
  });
  const mapOf = (places, events = []) =>
    dataOf(renderReport(withProfile({ ...result, world: { places } }, events))).game.map;
  const cellsOf = ({ places }) => places.rows.map(({ x, y }) => `${x},${y}`);

  test('gives the same page after a trip through JSON', () => {
    const game = withProfile(result, queueingEvents({ count: 100, threads: 3, locks: 5 }));
    expect(renderReport(JSON.parse(JSON.stringify(game)))).toBe(renderReport(game));
  });

  test("doesn't tell where its lock module lies", () => {
    const settings = { ...result.settings, lock: 'file:///home/private/my-lock.js' };
    const html = renderReport(withProfile({ ...result, settings }, queue));
    expect(dataOf(html).game.summary).toContain('Lock: my-lock.js.');
    expect(html).not.toContain('/home/private');
  });

  test('on a grid is drawn as that grid', () => {
    const ids = Array.from({ length: 20 }, (_, at) => `${(at * 7 + 2) % 5},${Math.floor(at / 5)}`);
    const places = ids.map((id) => {
      const [x, y] = id.split(',').map(Number);
      return {
        id,
        name: id,
        exits: [
          { verb: 'NORTH', to: `${x},${y - 1}` },
          { verb: 'E', to: `${x + 1},${y}` },
        ],
      };
    });
    expect(cellsOf(mapOf(places))).toEqual(ids);
  });

  test('gives every place a cell of its own, whatever its exits', () => {
    const ids = Array.from({ length: 30 }, (_, at) => String(at));
    const exits = ids.map((to) => ({ verb: 'NORTH', to }));
    const dense = mapOf(ids.map((id) => ({ id, name: id, exits })));
    expect([new Set(cellsOf(dense)).size, dense.exits.rows.length, dense.exits.total]).toEqual([30, 256, 870]);
    expect(new Set(cellsOf(mapOf(ids.map((id) => ({ id, name: id, exits: [] }))))).size).toBe(30);
    expect(new Set(cellsOf(mapOf(result.world.places))).size).toBe(result.world.places.length);
  });

  test('gives each place the lock of its chest, also where nobody took that', () => {
    const places = ['Attic', 'Barn'].map((name) => ({ id: name, name, exits: [] }));
    const { game, run } = dataOf(renderReport(withProfile({ ...result, world: { places } }, [hold(1, 1, 0, 1)])));
    expect(game.map.places.rows.map(({ lock }) => run.locks.name[lock])).toEqual(['Attic', 'Barn']);
  });

  test('in a large world shows the places with the most waiting', () => {
    const { places } = generateWorld({ places: 5000, items: 0 });
    const { rows, total } = mapOf(places, [wait(1, 4321, 0, 7), hold(1, 4321, 7, 8)]).places;
    expect([rows.length, total]).toEqual([64, 5000]);
    expect(rows.at(-1)).toMatchObject({ name: places[4321].name, waitMs: 7, acquisitions: 1, contended: 1 });
  });
});
