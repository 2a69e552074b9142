import type { Adventure, AdventureSetup } from '../../languages/adventure/adventure.js';
import type { PlayerRecords } from '../../languages/adventure/saving.js';
import type { Board } from '../board.js';
import type { LiveTerminal } from '../shared-terminal.js';
import type { Strategy } from '../strategy.js';
import type { LiveTurn } from '../turn.js';

/** The adventurer's `data`. */
export interface AdventurerData extends AdventureSetup {
  /** Whether commands are typed at a real terminal, where Tab completes. */
  readonly isTyped: boolean;
}

interface State {
  adventure?: Adventure;
  readonly isTyped: boolean;
  start(turn: LiveTurn): Adventure;
}

function recordsOn(board: Board): PlayerRecords {
  return {
    read: (player) => ({ moves: board.movesOf(player), random: [...board.randomStateOf(player)] }),
    write(player, { moves, random }) {
      board.setMoves(player, moves);
      board.randomStateOf(player).set(random);
    },
  };
}

/** Reads and runs commands until one is a move, or the game ends. */
async function playMove(turn: LiveTurn, state: State, terminal: LiveTerminal): Promise<void> {
  const say = terminal.sayAll;
  if (state.adventure === undefined) {
    state.adventure = state.start(turn);
    say(state.adventure.begin());
  }
  const { adventure } = state;
  if (!adventure.isOver) say(adventure.lookUp());
  while (!adventure.isOver) {
    say(['']);
    const line = await terminal.ask(adventure.prompt, { completions: state.isTyped ? adventure.completions : [] });
    const reply = line === undefined ? undefined : adventure.respond(line);
    say(reply?.lines ?? ['Goodbye.']);
    if (reply === undefined) return turn.quit();
    if (reply.isMove && !adventure.isOver) return;
  }
  say(['', 'The game is over.']);
  turn.finish();
}

/** The person who plays an adventure. They hold the terminal for a whole move, and the world's locks only in a command. */
export const adventurer: Strategy<State> = {
  // The language is loaded here, so that no robot's thread pays for it.
  async setup(player) {
    const data = player.data as AdventurerData;
    const { Adventure } = await import('../../languages/adventure/adventure.js');
    return { isTyped: data.isTyped, start: ({ hunter, board }) => new Adventure(hunter, recordsOn(board), data) };
  },
  move: (turn: LiveTurn, state) => turn.withTerminal((terminal) => playMove(turn, state, terminal as LiveTerminal)),
};
