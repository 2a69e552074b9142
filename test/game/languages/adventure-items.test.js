import { describe, expect, test } from 'vitest';
import { play, room } from './adventure-player.js';

const rules = new URL('./adventure-rules.js', import.meta.url);
const lyingIn = (...items) => ({ places: [room('a')], items: items.map((item) => ({ place: 'a', ...item })) });

describe('items', () => {
  const world = lyingIn({ name: 'Brass Key', aliases: ['opener'], description: 'Green.' }, { name: 'brass lamp' });

  test.each(['take brass key', 'GET  BRASS  KEY', 'pickup opener', 'pick up the key'])('"%s" takes', async (line) => {
    expect((await play(world, [line])).carried).toEqual(['Brass Key']);
  });

  test('are listed, inspected and dropped', async () => {
    const { replies } = await play(world, [
      'take key',
      'i',
      'explore',
      'inspect key',
      'look at lamp',
      'drop key',
      'inventory',
    ]);
    expect(replies.slice(1, 7)).toEqual([
      'You carry:\n  Brass Key',
      'You see:\n  brass lamp',
      'Brass Key: Green.',
      'brass lamp: You notice nothing special.',
      'Dropped: Brass Key.',
      'You carry nothing.',
    ]);
  });

  test('stay put when the words are unclear or wrong', async () => {
    const { replies, game } = await play(world, ['take brass', 'take $&', 'drop key', 'drop all']);
    expect(replies.slice(0, 3)).toEqual([
      'Do you mean Brass Key or brass lamp?',
      'There is no "$&" here.',
      'You carry no "key".',
    ]);
    expect(game.totalMoves).toBe(0);
  });

  test('can be carried without limit, and a long list is cut short unless asked for', async () => {
    const heap = lyingIn(...Array.from({ length: 500 }, (_, index) => ({ name: `coin ${index}` })));
    const { opening, replies, carried } = await play(heap, ['explore', 'take all']);
    expect(opening).toContain('coin 11 and 488 more.');
    expect([replies[0].split('\n').length, carried.length]).toEqual([501, 500]);
  });

  test("that are the PLAYER's are carried from the start, and wood loses value when dropped", async () => {
    const items = [{ name: 'log', kind: 'wood', owner: 'PLAYER' }];
    const { player } = await play({ places: [room('a')], items }, ['drop log', 'take log']);
    expect(player.items).toMatchObject([{ name: 'log', value: 1 }]);
  });
});

describe('trade', () => {
  const world = {
    places: [
      room('a', 'NORTH wood', 'UP a/gold key'),
      { ...room('wood', 'DOWN pit'), kind: 'forest' },
      { ...room('pit'), kind: 'mine' },
    ],
    people: [
      { name: 'Old Tom', kind: 'shopkeeper', place: 'a' },
      { name: 'Una', kind: 'merchant', place: 'a' },
    ],
    items: [
      { name: 'big axe', kind: 'weapon', owner: 'Old Tom' },
      { name: 'helm', kind: 'armor', value: 201, owner: 'Una' },
    ],
  };

  test('is offered by HELP only where the world has it', async () => {
    expect((await play(world, ['help'])).replies[0]).toMatch(/MONEY.*BUY.*SELL.*GATHER.*CRAFT/s);
    expect((await play(lyingIn(), ['help'])).replies[0]).not.toMatch(/MONEY|BUY/);
  });

  test('shops list prices, sell into debt, and pay half', async () => {
    const lines = [
      'buy',
      'buy axe from una',
      'buy axe',
      'buy helm una',
      'sell to old tom',
      'sell helm to OLD TOM',
      'money',
    ];
    const { replies, game } = await play(world, lines);
    expect(replies[0]).toBe('Old Tom sells:\n  big axe: 10\nUna sells:\n  helm: 201');
    expect(replies[1]).toBe('There is no "axe" for sale here.');
    expect(replies[3]).toBe('Bought: helm, from Una for 201.\nYou have -111 money.');
    expect(replies[4]).toBe('Old Tom would pay:\n  big axe: 5\n  helm: 100');
    expect([replies[6], game.totalMoves]).toEqual(['You have -11 money.', 3]);
  });

  test('gathering and crafting follow the rules, and cannot forge a key', async () => {
    const lines = [
      'buy axe',
      'buy helm',
      'gather',
      'n',
      'buy',
      'gather',
      'gather iron',
      'craft weapon',
      'gather gold key',
    ];
    const { replies, player } = await play(world, [...lines, 'd', 'gather ore', 'craft armor', 'craft Old Faithful']);
    expect([2, 4, 6, 7, 8].map((index) => replies[index])).toEqual([
      'There is nothing to gather here.',
      'There is no shop here.',
      'You can gather only wood here.',
      'To craft weapon, Adventurer still needs iron.',
      'Gold key has to be found: choose another name.',
    ]);
    const made = player.items.slice(2).map(({ name, kind }) => `${name}/${kind}`);
    expect(made).toEqual(['wood/wood', 'ore/iron', 'armor/armor', 'Old Faithful/weapon']);
  });
});

describe('a rules module', () => {
  const world = {
    places: [room('a'), room('far')],
    people: [{ name: 'Sly Sue', kind: 'fence', place: 'a' }],
    items: [{ name: 'Red Hat', owner: 'Sly Sue' }],
  };

  test('sets prices and adds commands, whose names may be typed in any case', async () => {
    const lines = ['help', 'give red hat sly sue', 'buy hat', 'GIVE red hat sly sue', 'fly', 'fly Far'];
    const { replies, player, carried } = await play(world, lines, { rules });
    expect(replies[0]).toContain('GIVE ITEM TO');
    expect([replies[1], replies[3], replies[4]]).toEqual(['Not yours.', 'Done.', 'Too few words: expected fly TO.']);
    expect(replies[5]).toMatch(/^Done.\nFAR\nText of far/);
    expect([player.money, carried]).toEqual([70, []]);
  });

  test('that throws ends the game, with its command undone', async () => {
    const { ending, error, player } = await play(world, ['crash', 'look'], { rules, robots: 1 });
    expect([ending, error.message, player.money]).toEqual(['failed', 'a broken rule', 100]);
  });
});
