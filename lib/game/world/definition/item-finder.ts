import type { ItemDefinition, WorldDefinition } from './definition.js';

/**
 * Gives a function that finds the index of the item that a key or a reward names: by name, else alias, else id, in any
 * letter case. Among equals the first wins. Its table is built at the first call, since most worlds make none.
 */
export function itemFinder({ items = [] }: Pick<WorldDefinition, 'items'>): (word: string) => number | undefined {
  let indexes: Map<string, number> | undefined;
  return (word) => {
    indexes ??= indexWords(items);
    return indexes.get(word.toLowerCase());
  };
}

function indexWords(items: readonly ItemDefinition[]): Map<string, number> {
  const indexes = new Map<string, number>();
  const add = (word: string, index: number): void => {
    const key = word.toLowerCase();
    if (!indexes.has(key)) indexes.set(key, index);
  };
  for (const [index, { name }] of items.entries()) add(name, index);
  for (const [index, { aliases = [] }] of items.entries()) for (const alias of aliases) add(alias, index);
  for (const [index, { id = String(index + 1) }] of items.entries()) add(id, index);
  return indexes;
}
