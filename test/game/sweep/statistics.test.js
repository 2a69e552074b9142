import { expect, test } from 'vitest';
import { withChecksum } from '../../../lib/game/sweep/game.ts';
import { meanInterval, wilsonInterval } from '../../../lib/game/sweep/intervals.ts';
import { lineUp, lineUpCount } from '../../../lib/game/sweep/line-ups.ts';
import { Tally } from '../../../lib/game/sweep/tally.ts';

const near = (digits, ...ends) => ends.map((end) => expect.closeTo(end, digits));

/** The first cell of games of A against B, each given as its seed and their money. */
function summarize(lineUps, games) {
  const tally = new Tally();
  games.forEach(([seed, ...money], index) => {
    const seats = ['A', 'B'].map((name, seat) => ({ name, money: money[seat], moves: 1, status: 'finished' }));
    tally.add(withChecksum({ game: index + 1, seed, players: 2, lock: 'fair', lineUps, audit: 'ok', seats }));
  });
  return tally.summarize('s', games.length).cells[0];
}

test("Wilson's interval", () => {
  expect(wilsonInterval(0.5, 100)).toEqual(near(4, 0.4038, 0.5962));
  expect(wilsonInterval(0, 10)).toEqual([0, expect.closeTo(0.2775, 4)]);
});

test.each([
  [2, 12.706],
  [6, 2.571],
  [11, 2.228],
  [121, 1.98],
])("Student's interval for %i samples", (samples, t) => {
  expect(meanInterval(0, samples, samples)).toEqual(near(2, -t, t));
});

test('a seed is one trial, however many games it has', () => {
  const games = [
    [1, 10, 0],
    [2, 20, 0],
    [3, 30, 40],
  ];
  const [once] = summarize(1, games).strategies;
  const [twice] = summarize(2, [...games, ...games]).strategies;
  expect(once).toMatchObject({ winInterval: near(3, 0.2077, 0.9385), moneyInterval: near(2, -4.84, 44.84) });
  expect(twice).toEqual({ ...once, games: 6, wins: 4 });
});

test('a seed that lacks a line-up is left out', () => {
  const cell = summarize(2, [
    [1, 9, 0],
    [2, 9, 0],
    [1, 0, 9],
  ]);
  expect(cell).toMatchObject({ seeds: 1, games: 2, strategies: [{ winRate: 0.5 }, { winRate: 0.5 }] });
});

test('every strategy has every seat equally often, in line-ups that all differ', () => {
  for (const strategies of ['A', 'AB', 'ABC', 'ABCDEF'].map((letters) => [...letters])) {
    for (let players = 1; players <= 7; players++) {
      const count = lineUpCount(strategies.length, players);
      const all = Array.from({ length: count }, (_, index) => lineUp(strategies, players, players, index));
      expect(new Set(all.map(String)).size).toBe(count);
      for (let seat = 0; seat < players; seat++) {
        const times = strategies.map((name) => all.filter((seats) => seats[seat] === name).length);
        expect(times).toEqual(strategies.map(() => count / strategies.length));
      }
    }
  }
});

test('who follows whom changes with the seed', () => {
  const orders = Array.from({ length: 60 }, (_, seed) => lineUp([...'ABC'], 3, seed, 0).join(''));
  expect(new Set(orders).size).toBe(6);
});
