import { describeValue } from '../../../errors.js';
import { anyTime, reach } from '../../../explore/index.js';
import { defineChecks } from './checks.js';

interface Answer {
  createPriceBoard(askMarket: (item: string) => Promise<number>): (item: string) => Promise<unknown>;
}

interface Size {
  /** What each customer asks the price of. */
  readonly items: readonly string[];
  readonly firstAskFails: boolean;
}

/** One is 0, which a board must remember like any other. */
const PRICES: Readonly<Record<string, number>> = { herring: 6, gossip: 0 };
const BOTH_ASKED = 'the market being asked about two items at once';

export const asyncCache = defineChecks<Answer, Size>()({
  exports: ['createPriceBoard'],
  trials: [
    {
      title: 'three customers, two items',
      size: { items: ['gossip', 'gossip', 'herring'], firstAskFails: false },
      maxPreemptions: 2,
      mustReach: [BOTH_ASKED],
    },
    {
      title: 'the market fails once',
      size: { items: ['herring', 'herring', 'herring'], firstAskFails: true },
      maxPreemptions: 2,
    },
  ],
  world: () => ({}),
  threads: ['Shop'],
  async play({ answer, size: { items, firstAskFails }, fail }) {
    const outage = new Error('the runner fell in the harbour');
    const beingAsked = new Set<string>();
    const known = new Set<string>();
    let asks = 0;
    let hasFailed = false;

    async function askMarket(item: string): Promise<number> {
      if (!items.includes(item)) fail(`the market was asked about ${describeValue(item)}, which nobody wants`);
      if (beingAsked.has(item)) fail(`the market was asked about ${item} twice at once`);
      if (known.has(item)) fail(`the market was asked about ${item} again, after it had answered`);
      if (beingAsked.add(item).size > 1) reach(BOTH_ASKED);
      const fails = firstAskFails && asks++ === 0;
      await anyTime(`${item} ${fails ? 'fails' : 'is priced'}`);
      beingAsked.delete(item);
      hasFailed ||= fails;
      if (fails) throw outage;
      known.add(item);
      return PRICES[item] as number;
    }

    const priceOf = answer.createPriceBoard(askMarket);
    if (typeof priceOf !== 'function') fail(`createPriceBoard() must return a function, not ${describeValue(priceOf)}`);

    async function customer(item: string, index: number): Promise<void> {
      await anyTime(`customer ${index + 1} asks`);
      const cameAfterFailure = hasFailed;
      try {
        const price = await priceOf(item);
        if (!known.has(item)) fail(`priceOf() gave ${describeValue(price)} before the market had priced ${item}`);
        if (price !== PRICES[item]) fail(`${item} costs ${PRICES[item]}, but priceOf() gave ${describeValue(price)}`);
      } catch (error) {
        if (error !== outage && (error as Error | undefined)?.cause !== outage) throw error;
        if (cameAfterFailure) fail('a customer got the error of an ask that had failed before they came');
      }
    }

    await Promise.all(items.map(customer));
  },
});
