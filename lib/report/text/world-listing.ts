import type { Item, PlaceSnapshot, WorldSnapshot } from '../../game/index.js';
import { counted, plainLine, plainText, wrap } from '../../text/index.js';

const INDENT = '   ';

function listItems(items: readonly Item[]): string {
  return items.map(({ name, value }) => `${name} (${value})`).join(', ');
}

function listPlace(place: PlaceSnapshot, others: readonly string[], maxWidth: number | undefined): string[] {
  const { id, name, kind, description, exits, items } = place;
  const ways = exits.map(({ verb, to, key }) => `${verb} to ${to}${key === undefined ? '' : ` with ${key}`}`);
  const details = [
    `Exits: ${ways.join(', ') || 'none'}`,
    ...(items.length > 0 ? [`Chest: ${listItems(items)}`] : []),
    ...others,
  ];
  const texts = [...(description === '' ? [] : [plainText(description)]), ...details.map(plainLine)];
  const lines = texts.flatMap((text) => wrap(text, maxWidth && maxWidth - INDENT.length).split('\n'));
  return [
    wrap(plainLine(`${id}. ${name} (${kind})`), maxWidth),
    ...lines.map((line) => `${INDENT}${line}`.trimEnd()),
    '',
  ];
}

/** Every place with what is in it, and then the totals. */
export function renderWorld({ places, people, puzzles }: WorldSnapshot, maxWidth?: number): string[] {
  const others = new Map<string | undefined, string[]>();
  const add = (place: string | undefined, line: string): void => {
    if (!others.has(place)) others.set(place, []);
    others.get(place)?.push(line);
  };
  for (const { name, kind, place, items } of people) {
    add(place, `Person: ${name}, ${kind}${items.length > 0 ? `, with ${listItems(items)}` : ''}`);
  }
  for (const { name, place, items } of puzzles)
    add(place, `Puzzle: ${name}${items.length > 0 ? `, for ${listItems(items)}` : ''}`);

  const totals = [
    counted(places.length, 'place'),
    counted(
      places.reduce((sum, { exits }) => sum + exits.length, 0),
      'exit',
    ),
    counted(
      [...places, ...people, ...puzzles].reduce((sum, { items }) => sum + items.length, 0),
      'item',
    ),
    counted(puzzles.length, 'puzzle'),
    counted(people.length, 'person', 'people'),
  ];
  return [
    ...places.flatMap((place) => listPlace(place, others.get(place.id) ?? [], maxWidth)),
    wrap(`${totals.join(', ')}.`, maxWidth),
  ];
}
