import { describeValue } from '../../../errors.js';
import { anyTime, reach } from '../../../explore/index.js';
import { defineChecks } from './checks.js';

interface Answer {
  createBoatHire(boats: number): (trip: () => Promise<string>) => Promise<unknown>;
}

interface Size {
  readonly boats: number;
  /** How many come at any time. They are numbered from 1. */
  readonly customers: number;
  /** Whose trip fails. */
  readonly sinks?: number;
  /** If set, one more comes this many microtasks after the first trip ends, while its boat is changing hands. */
  readonly lateBy?: number;
}

const ALL_OUT = 'both boats out at once';
const REUSED = 'a boat going out again for somebody who waited, while the other is still away';

const trial = (title: string, size: Size, mustReach: string[] = []) => ({
  title,
  size,
  maxPreemptions: 2,
  mustReach,
});

export const asyncLimit = defineChecks<Answer, Size>()({
  exports: ['createBoatHire'],
  trials: [
    trial('three customers, two boats', { boats: 2, customers: 3 }, [ALL_OUT, REUSED]),
    trial('one boat, and a trip that fails', { boats: 1, customers: 3, sinks: 1 }),
    ...[0, 1, 2].map((lateBy) =>
      trial(`somebody comes ${['just as', 'a microtask after', 'two microtasks after'][lateBy]} a trip ends`, {
        boats: 1,
        customers: 2,
        lateBy,
      }),
    ),
  ],
  world: () => ({}),
  threads: ['Quay'],
  async play({ answer, size: { boats, customers, sinks, lateBy }, fail }) {
    const hire = answer.createBoatHire(boats);
    if (typeof hire !== 'function') fail(`createBoatHire() must return a function, not ${describeValue(hire)}`);
    const wreck = new Error('the boat sprang a leak');
    let out = 0;
    let latecomer: Promise<void> | undefined;

    async function comeAfter(trip: Promise<unknown>, microtasks: number): Promise<void> {
      // One turn first, so that the student's code hears of the trip's end before this does.
      await undefined;
      await trip;
      for (let turn = 0; turn < microtasks; turn++) await undefined;
      await customer(customers + 1);
    }

    async function customer(who: number): Promise<void> {
      const mustWait = out === boats;
      const haul = `the catch of customer ${who}`;
      let trips = 0;
      let isBack = false;
      const row = async (): Promise<string> => {
        if (++trips > 1) fail('trip() was called twice');
        if (++out > boats) fail(`${out} trips are under way, and the boats are only ${boats}`);
        if (out === 2) reach(mustWait ? REUSED : ALL_OUT);
        await anyTime(`trip ${who} ${who === sinks ? 'fails' : 'ends'}`);
        out--;
        isBack = true;
        if (who === sinks) throw wreck;
        return haul;
      };
      const trip = (): Promise<string> => {
        const rowing = row();
        if (lateBy !== undefined) latecomer ??= comeAfter(rowing, lateBy);
        return rowing;
      };
      let result: unknown;
      try {
        result = await hire(trip);
      } catch (error) {
        if (error === wreck && who === sinks) return;
        if (error === wreck) fail(`customer ${who} got the error of somebody else's trip`);
        throw error;
      }
      if (!isBack) fail(`hire() settled ${trips === 0 ? 'without calling trip()' : 'before its trip had ended'}`);
      if (who === sinks) fail('a trip failed, but hire() did not reject with its error');
      if (result !== haul) fail(`the trip gave "${haul}", but hire() gave ${describeValue(result)}`);
    }

    const come = (_: unknown, index: number): Promise<void> =>
      anyTime(`customer ${index + 1} comes`).then(() => customer(index + 1));
    await Promise.all(Array.from({ length: customers }, come));
    await latecomer;
  },
});
