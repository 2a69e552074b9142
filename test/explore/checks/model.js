// An independent reference for the explorer: every interleaving of a program, on ordinary arrays, with no threads.
import { interpret, remember, WORDS } from '../fixtures/programs.js';

/** Replays a thread from the results that it has had, and gives its next operation and what it has seen. */
function resume(instructions, results) {
  let seen = 0;
  const steps = interpret(instructions, (value) => {
    seen = remember(seen, value);
  });
  let step = steps.next();
  for (const result of results) step = steps.next(result);
  return { operation: step.value, seen };
}

function apply(state, thread, [name, word, operand, replacement]) {
  const { words, results, sleepers } = state;
  const old = words[word];
  if (name === 'wait' && old === operand) sleepers.push({ thread, word });
  else if (name === 'wait') results[thread].push('not-equal');
  else if (name === 'notify') {
    const woken = sleepers.filter((sleeper) => sleeper.word === word).slice(0, operand);
    state.sleepers = sleepers.filter((sleeper) => !woken.includes(sleeper));
    for (const sleeper of woken) results[sleeper.thread].push('ok');
    results[thread].push(woken.length);
  } else {
    const swapped = old === operand ? replacement : old;
    words[word] = { load: old, get: old, store: operand, set: operand, add: old + operand, compareExchange: swapped }[
      name
    ];
    results[thread].push(name === 'store' || name === 'set' ? operand : old);
  }
}

/** A program has a race if two threads can both be about to use one word, one of them plainly and one to write. */
function hasRace(operations) {
  const some = (pair, kinds) => pair.some(([name]) => kinds.includes(name));
  const pairs = operations.flatMap((one, at) => operations.slice(at + 1).map((other) => [one, other]));
  return pairs.some(
    (pair) => pair[0][1] === pair[1][1] && some(pair, ['get', 'set']) && some(pair, ['set', 'store', 'add']),
  );
}

/** The sorted outcomes of a program, or `undefined` if it can deadlock, or has a race that isn't allowed. */
export function modelOutcomes(program, allowRaces) {
  const outcomes = new Set();
  const states = new Set([
    JSON.stringify({ words: new Array(WORDS).fill(0), results: program.map(() => []), sleepers: [] }),
  ]);
  for (const text of states) {
    const { words, results, sleepers } = JSON.parse(text);
    const threads = program.map((instructions, thread) => resume(instructions, results[thread]));
    const ready = [...threads.keys()].filter(
      (thread) => threads[thread].operation && !sleepers.some((sleeper) => sleeper.thread === thread),
    );
    if (!allowRaces && hasRace(ready.map((thread) => threads[thread].operation))) return undefined;
    if (ready.length === 0 && sleepers.length > 0) return undefined;
    if (ready.length === 0) outcomes.add(`${[...words, ...threads.map(({ seen }) => seen), 0]}`);
    for (const thread of ready) {
      const next = JSON.parse(text);
      apply(next, thread, threads[thread].operation);
      states.add(JSON.stringify(next));
    }
  }
  return [...outcomes].sort();
}
