// Depth-first search of every schedule with at most so many preemptions, fewest first: iterative context
// bounding (Musuvathi and Qadeer, 2007), with the states of partial orders cached as in their CHESS.
//
// Backtrack sets and sleep sets assume that equivalent schedules cost the same, which a preemption bound breaks. So the
// search leaves a schedule out only by one of three rules, each of which names an equivalent that costs no more:
//
// 1. It has already made this choice in a state with the same partial order, with at least as many preemptions left.
// 2. It would preempt a thread just before a step that no other thread contends for. Preempting after it is the same.
// 3. It would preempt a thread that has only just started or woken. Not switching to it yet is the same.
import { choicesOf, isPreemption, Move, members, moveOf, taskChoice, threadOfChoice } from '../execution/choice.js';
import { Field, Op, type Trace } from '../execution/trace.js';
import { notDeterministic } from '../scenario/refusals.js';
import { Contention } from './contention.js';
import { fold, type Hash, hashStates } from './partial-order.js';
import { type FinishedSchedule, LEAST_UNROLL, type Plan, type Search, type SearchContext } from './search.js';
import { Visited } from './visited.js';

/** Each bound up to this one gets a pass of its own; higher ones would mostly repeat each other. */
const LAST_SHALLOW_BOUND = 2;
/** While a loop counts its turns, the search is made again with this many times as many of them unrolled. */
const UNROLL_GROWTH = 4;
const NOBODY = -1;

/** A state on the path to the schedule just run. */
interface Node {
  readonly state: Hash;
  /** The thread that ran last. */
  readonly current: number;
  /** Which choices are preemptions, as `isPreemption` takes it. */
  readonly costly: number;
  readonly preemptionsLeft: number;
  readonly killsLeft: number;
  readonly untried: number[];
  choice: number;
}

export class Exhaustive implements Search {
  complete = false;
  /** Whether something was left out for a reason other than the bound, so that the search can't become complete. */
  hasGaps = false;
  /** Whether the bound has kept the current pass from any schedule. */
  metBound = false;
  readonly #context: SearchContext;
  readonly #reduces: boolean;
  readonly #contention = new Contention();
  #visited = new Visited();
  #path: Node[] = [];
  #bound = 0;
  #unroll = LEAST_UNROLL;
  #hasCountingLoop = false;
  #ended = false;

  /** Without `reduces` none of the three rules is used, which gives the reference to test them against. */
  constructor(context: SearchContext, reduces = true) {
    this.#context = context;
    this.#reduces = reduces;
  }

  plan(): Plan | undefined {
    return this.#ended ? undefined : { script: this.#path.map(({ choice }) => choice), unroll: this.#unroll };
  }

  learn({ trace, lockstepBegan, unrollNeeded, hasCountingLoop }: FinishedSchedule): void {
    const { threads, maxSpins } = this.#context;
    const states = hashStates(trace, threads);
    this.#path.forEach(({ state, choice }, step) => {
      if (states[step]?.low !== state.low || trace.choiceAt(step) !== choice) throw notDeterministic();
    });
    this.#hasCountingLoop ||= hasCountingLoop;
    if (unrollNeeded > maxSpins || lockstepBegan >= 0) this.hasGaps = true;
    if (unrollNeeded > this.#unroll && unrollNeeded <= maxSpins) {
      // What looked like spinning was a bounded loop, and another thread might cut in at any of its turns.
      this.#unroll = unrollNeeded;
      this.#beginPass();
      return;
    }
    this.#contention.learn(trace, Math.max(this.#path.length - 1, 0));
    this.#descend(trace, states, lockstepBegan >= 0 ? lockstepBegan : trace.length);
    if (!this.#backtrack()) this.#endPass();
  }

  /** Extends the path along the trace, as far as it is new. */
  #descend(trace: Trace, states: readonly Hash[], end: number): void {
    for (let step = this.#path.length; step < end; step++) {
      const parent = this.#path.at(-1);
      const node: Node = {
        state: states[step] as Hash,
        current: parent ? currentAfter(parent) : NOBODY,
        costly: trace.get(step, Field.costly),
        preemptionsLeft: parent ? preemptionsAfter(parent) : this.#bound,
        killsLeft: parent ? parent.killsLeft - Number(moveOf(parent.choice) === Move.kill) : this.#context.maxKills,
        untried: [],
        choice: trace.choiceAt(step),
      };
      if (node.choice >= Move.firstTask) this.#addOtherTasks(node, trace.get(step, Field.free));
      else this.#addAlternatives(trace, node, step);
      this.#path.push(node);
      if (!this.#isNew(node)) return;
    }
  }

  #addAlternatives(trace: Trace, node: Node, step: number): void {
    node.untried.push(...members(trace.get(step, Field.free) & ~(1 << node.choice)));
    const late = trace.get(step, Field.late);
    if ((node.costly | late) !== 0 && !this.#isPointlessToPreempt(trace, node, step)) {
      if (node.preemptionsLeft > 0) node.untried.push(...members(node.costly), ...choicesOf(Move.wakeLate, late));
      else this.metBound = true;
    }
    if (node.killsLeft > 0) node.untried.push(...choicesOf(Move.kill, trace.get(step, Field.alive)));
  }

  #addOtherTasks(node: Node, tasks: number): void {
    for (let index = 0; index < tasks; index++) {
      const choice = taskChoice(threadOfChoice(node.choice), index);
      if (node.preemptionsLeft === 0 && isPreemption(choice, node.costly)) this.metBound = true;
      else if (choice !== node.choice) node.untried.push(choice);
    }
  }

  #isPointlessToPreempt(trace: Trace, { current, choice, killsLeft }: Node, step: number): boolean {
    // A thread that is preempted and then killed takes no further step, so none of its steps can be moved.
    if (!this.#reduces || choice !== current || killsLeft > 0) return false;
    const before = trace.get(step - 1, Field.op);
    if ((before === Op.start || before === Op.wake) && trace.get(step - 1, Field.flags) === 0) return true;
    return this.#contention.isPrivate(trace, step);
  }

  #isNew(node: Node): boolean {
    if (!this.#reduces) return true;
    // A kill leaves the turn where it was, and whose it is decides what costs a preemption next.
    const transition = fold(fold(node.state, node.choice), currentAfter(node));
    return this.#visited.add(transition, preemptionsAfter(node));
  }

  /** Moves on to the deepest choice not yet tried, if there is one. */
  #backtrack(): boolean {
    for (let node = this.#path.at(-1); node; node = this.#path.at(-1)) {
      const choice = node.untried.shift();
      if (choice === undefined) this.#path.pop();
      else {
        node.choice = choice;
        if (this.#isNew(node)) return true;
      }
    }
    return false;
  }

  #endPass(): void {
    const { maxPreemptions, maxSpins } = this.#context;
    if (this.metBound && this.#bound < maxPreemptions) {
      this.#bound = this.#bound < LAST_SHALLOW_BOUND ? this.#bound + 1 : maxPreemptions;
    } else if (this.#hasCountingLoop && this.#unroll < maxSpins) {
      this.#unroll = Math.min(this.#unroll * UNROLL_GROWTH, maxSpins);
      this.#bound = 0;
    } else if (!this.#contention.misjudged) {
      this.#ended = true;
      this.complete = !this.hasGaps;
      return;
    }
    this.#beginPass();
  }

  #beginPass(): void {
    this.#path = [];
    this.#visited = new Visited();
    this.metBound = false;
    this.#contention.misjudged = false;
  }
}

function preemptionsAfter({ preemptionsLeft, costly, choice }: Node): number {
  return preemptionsLeft - Number(isPreemption(choice, costly));
}

function currentAfter({ current, choice }: Node): number {
  return moveOf(choice) === Move.kill ? current : threadOfChoice(choice);
}
