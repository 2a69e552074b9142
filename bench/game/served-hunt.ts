// The hunt as it would be written without shared memory: plain objects on one thread, which others call.
import type { WorldDefinition } from '../../lib/index.js';
import { createRandom } from '../../lib/random.js';

/** All that a robot does in one move. `sell` and `exit` are indexes into what it last saw. */
export interface Move {
  readonly sell: number | undefined;
  readonly take: boolean;
  readonly exit: number;
}

/** The least that a robot must know to choose its next move. */
export interface Sight {
  readonly items: number;
  readonly exits: number;
}

interface Room {
  /** The values of the items in it. */
  readonly chest: number[];
  readonly exits: Room[];
}

interface Hunter {
  room: Room;
  money: number;
  readonly backpack: number[];
}

const SLOTS = 5;
const USUAL_VALUE = 10;

export class ServedHunt {
  moves = 0;
  readonly #rooms: Room[];
  readonly #hunters: Hunter[];
  readonly #random = createRandom(1);

  /** Every item of `world` must have a place. */
  constructor({ places, items = [] }: WorldDefinition, players: number) {
    const rooms = new Map<string | undefined, Room>(places.map(({ id }) => [id, { chest: [], exits: [] }]));
    for (const { id, exits = [] } of places) rooms.get(id)?.exits.push(...exits.map(({ to }) => rooms.get(to) as Room));
    for (const { place, value = USUAL_VALUE } of items) rooms.get(place)?.chest.push(value);
    this.#rooms = [...rooms.values()];
    this.#hunters = Array.from({ length: players }, () => ({ room: this.#rooms[0] as Room, money: 0, backpack: [] }));
  }

  get items(): number {
    return [...this.#rooms.map(({ chest }) => chest), ...this.#hunters.map(({ backpack }) => backpack)].flat().length;
  }

  move(player: number, { sell, take, exit }: Move): Sight {
    const hunter = this.#hunters[player] as Hunter;
    const { backpack, room } = hunter;
    for (const value of sell === undefined ? [] : backpack.splice(sell, 1)) {
      const swing = Math.floor(value / 5);
      hunter.money += value - swing + this.#random.int(2 * swing + 1);
      room.chest.push(value);
    }
    if (take && backpack.length < SLOTS && room.chest.length > 0) {
      backpack.push(...room.chest.splice(this.#random.int(room.chest.length), 1));
    }
    hunter.room = room.exits[exit] ?? room;
    this.moves++;
    return { items: backpack.length, exits: hunter.room.exits.length };
  }
}
