import { describeValue } from '../../../errors.js';
import { reach } from '../../../explore/index.js';
import { announce, awaitCount, type Context, callOnce, defineChecks, type Shared, words } from './checks.js';

interface Answer {
  customer(shared: Shared, getHaircut: () => void): unknown;
  barber(shared: Shared, cutHair: () => void): void;
}

interface World {
  /** Customers who have come in and not been turned away. */
  readonly customers: Int32Array;
  readonly barberCalls: Int32Array;
  /** These two go up at each start and end of their callback, so they are odd while it runs. */
  readonly cutting: Int32Array;
  readonly sitting: Int32Array;
  readonly turnedAway: Int32Array;
  /** How many of the first haircut's two have returned. */
  readonly backFromFirstCut: Int32Array;
}

/**
 * Two customers get a haircut each. Somebody who waits looks just like somebody slow, so with one chair the barber stays
 * away until a customer has been turned away, who comes back once the shop is empty.
 */
type Shop = Context<Answer, World, { chairs: 1 | 2 }>;

const HAIRCUTS = 2;
const TOGETHER = 'the barber cutting while the customer is in the chair';

/** One side of a haircut, and its number from 0. */
function takePart({ fail }: Shop, own: Int32Array, other: Int32Array, checkPartner: (haircut: number) => void): void {
  const before = Atomics.add(own, 0, 1);
  if (before % 2 === 1) fail("two customers are in the barber's chair");
  checkPartner(before / 2);
  const theirs = Atomics.load(other, 0);
  if (theirs < before) fail('a haircut began before the last one was over');
  if (theirs === before + 1) reach(TOGETHER);
  Atomics.add(own, 0, 1);
}

/** Tells whether the customer was served. */
function visit(shop: Shop): boolean {
  const { answer, shared, world, fail } = shop;
  let haircuts = 0;
  Atomics.add(world.customers, 0, 1);
  const answered = answer.customer(shared, () => {
    if (++haircuts > 1) fail('getHaircut() was called twice');
    takePart(shop, world.sitting, world.cutting, (haircut) => {
      if (Atomics.load(world.barberCalls, 0) <= haircut) fail('getHaircut() began before the barber was ready');
    });
  });
  const isServed = haircuts === 1;
  if (answered !== isServed)
    fail(
      `customer() must return ${isServed} ${isServed ? 'after a' : 'without a'} haircut, not ${describeValue(answered)}`,
    );
  if (!isServed) Atomics.sub(world.customers, 0, 1);
  return isServed;
}

function customer(shop: Shop): void {
  const { world, size, fail } = shop;
  if (visit(shop)) {
    if (size.chairs === 1) announce(world.backFromFirstCut);
    return;
  }
  if (size.chairs > 1 || Atomics.add(world.turnedAway, 0, 1) > 0)
    fail('a customer was turned away although a chair was free');
  Atomics.notify(world.turnedAway, 0);
  awaitCount(world.backFromFirstCut, 2);
  if (!visit(shop)) fail('a customer was turned away from an empty shop');
}

function barber(shop: Shop): void {
  const { answer, shared, world, size, fail } = shop;
  const cutHair = (): void =>
    takePart(shop, world.cutting, world.sitting, (haircut) => {
      if (Atomics.load(world.customers, 0) <= haircut) fail('cutHair() began with no customer there');
    });
  if (size.chairs === 1) awaitCount(world.turnedAway, 1);
  for (let haircut = 0; haircut < HAIRCUTS; haircut++) {
    Atomics.add(world.barberCalls, 0, 1);
    callOnce(fail, 'cutHair', cutHair, (callback) => answer.barber(shared, callback));
    if (size.chairs === 1 && haircut === 0) announce(world.backFromFirstCut);
  }
}

export const barbershop = defineChecks<Answer, Shop['size']>()({
  exports: ['setup', 'customer', 'barber'],
  trials: [
    { title: 'two customers, two chairs', size: { chairs: 2 }, maxPreemptions: 1, mustReach: [TOGETHER] },
    {
      title: 'one chair, and the barber stays away until somebody is turned away',
      size: { chairs: 1 },
      maxPreemptions: 1,
    },
    { title: 'two chairs, with no bound', size: { chairs: 2 } },
    { title: 'one chair, with no bound', size: { chairs: 1 } },
  ],
  setupArguments: ({ chairs }) => [chairs],
  world: (): World => ({
    customers: words(1),
    barberCalls: words(1),
    cutting: words(1),
    sitting: words(1),
    turnedAway: words(1),
    backFromFirstCut: words(1),
  }),
  threads: ['Barber', 'Marrow', 'Quill'],
  play: (shop, me) => (me === 0 ? barber(shop) : customer(shop)),
});
