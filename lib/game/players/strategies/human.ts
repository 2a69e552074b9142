import { counted } from '../../../text/index.js';
import type { Outcome } from '../../world/memory/refusal.js';
import type { Item } from '../../world/views.js';
import type { LiveTerminal } from '../shared-terminal.js';
import type { Chest, Strategy } from '../strategy.js';
import type { LiveTurn } from '../turn.js';
import { type Choice, chooseFrom } from './menu.js';

/** A line of a menu does something and says what came of it, or does nothing. */
type Action = (() => string) | undefined;

/** A longer list of items is cut short on the screen. */
const MOST_LISTED = 12;

function describe(item: Item): string {
  return `${item.name} (${item.value})`;
}

function list(items: readonly Item[]): string {
  const more = items.length > MOST_LISTED ? `, and ${items.length - MOST_LISTED} more` : '';
  return items.length === 0 ? 'nothing' : items.slice(0, MOST_LISTED).map(describe).join(', ') + more;
}

function choice(label: string, verb: string, act: () => Outcome<{ item: Item; price?: number }>): Choice<Action> {
  const value = (): string => {
    const outcome = act();
    if (!outcome.ok) return `That didn't work: ${outcome.reason}.`;
    return `You ${verb} ${describe(outcome.item)}${outcome.price === undefined ? '' : ` for ${outcome.price}`}.`;
  };
  return { label, value };
}

function sales(turn: LiveTurn, chest: Chest): Choice<Action>[] {
  const { backpack } = turn;
  const toChest = backpack.map((item) => choice(`${describe(item)}, to the chest`, 'sold', () => chest.sell(item)));
  const toShops = turn.shops.flatMap((shop) =>
    backpack.map((item) => {
      const label = `${describe(item)}, to ${shop.name} for ${turn.price(item, shop)}`;
      return choice(label, 'sold', () => turn.sell(item, shop));
    }),
  );
  return [...toChest, ...toShops];
}

function takes(turn: LiveTurn, chest: Chest): Choice<Action>[] {
  if (turn.backpack.length >= turn.slots) return [];
  const { places, recipes } = turn.hunter.engine.rules.tables;
  const carries = (kind: string): boolean => turn.backpack.some((item) => item.kind === kind.toLowerCase());
  const choices = chest.items.length === 0 ? [] : [choice('A random item from the chest', 'took', () => chest.take())];
  for (const shop of turn.shops) {
    for (const item of shop.items.slice(-MOST_LISTED)) {
      const label = `Buy ${describe(item)} from ${shop.name} for ${turn.price(item, shop)}`;
      choices.push(choice(label, 'bought', () => turn.buy(item, shop)));
    }
  }
  const source = places[turn.place.kind]?.gather;
  if (source !== undefined && (source.needs === undefined || carries(source.needs))) {
    choices.push(choice(`Gather ${source.yields}`, 'gathered', () => turn.gather()));
  }
  for (const [kind, { needs }] of Object.entries(recipes)) {
    if (needs.every(carries)) choices.push(choice(`Craft ${kind}`, 'crafted', () => turn.craft(kind)));
  }
  return choices;
}

/** Offers a menu, unless there is nothing to choose. It gives false if the player quits. */
async function offer(
  turn: LiveTurn,
  terminal: LiveTerminal,
  title: string,
  choices: Choice<Action>[],
): Promise<boolean> {
  if (choices.length === 0) return true;
  const chosen = await chooseFrom(terminal, turn.name, title, [...choices, { label: 'Nothing', value: undefined }]);
  if (chosen?.value !== undefined) terminal.say(chosen.value());
  return chosen !== undefined;
}

async function visitChest(turn: LiveTurn, terminal: LiveTerminal): Promise<boolean> {
  let chest = turn.tryOpenChest(0);
  if (chest === undefined) {
    terminal.say(`${turn.chestHolder ?? 'Somebody'} has the chest open. You wait...`);
    chest = turn.openChest();
    if (turn.chestWait !== undefined) terminal.say(`You ${turn.chestWait}.`);
  }
  try {
    if (terminal.isClosing()) return false;
    terminal.say(`The chest holds ${list(chest.items)}.`);
    if (!(await offer(turn, terminal, 'What do you sell?', sales(turn, chest)))) return false;
    return await offer(turn, terminal, 'What do you take?', takes(turn, chest));
  } finally {
    turn.closeChest();
  }
}

async function leave(turn: LiveTurn, terminal: LiveTerminal): Promise<boolean> {
  const { directory } = turn.hunter.engine;
  const choices = turn.exits.map((exit) => {
    const name = directory.nameOf(directory.place(exit.to));
    return { label: name === '' ? exit.verb : `${exit.verb}, to ${name}`, value: exit };
  });
  if (choices.length === 0) {
    terminal.say('There is no way on, so you stay.');
    return true;
  }
  const chosen = choices.length === 1 ? choices[0] : await chooseFrom(terminal, turn.name, 'Where do you go?', choices);
  if (chosen === undefined) return false;
  const outcome = turn.go(chosen.value);
  terminal.say(outcome.ok ? `You go ${chosen.value.verb}.` : `You stay: ${outcome.reason}.`);
  return true;
}

function lookRound({ name, place, movesLeft, money, backpack }: LiveTurn, terminal: LiveTerminal): void {
  terminal.say('', `== ${name}: ${counted(movesLeft, 'move')} left, ${money} money ==`, place.name);
  if (place.description !== '') terminal.say(place.description);
  terminal.say(`You carry ${list(backpack)}.`);
}

async function playMove(turn: LiveTurn, terminal: LiveTerminal): Promise<void> {
  // The game may have been stopped while this player waited for the terminal.
  if (terminal.isClosing()) return turn.quit();
  lookRound(turn, terminal);
  if ((await visitChest(turn, terminal)) && (await leave(turn, terminal))) return;
  if (!terminal.isClosing()) terminal.say(`${turn.name} leaves the hunt.`);
  turn.quit();
}

/** A person at the terminal. They take the terminal first and the chest second, so waiting for it blocks no chest. */
export const human: Strategy = {
  move: (turn: LiveTurn) => turn.withTerminal((terminal) => playMove(turn, terminal as LiveTerminal)),
};
