// The questions that `play` asks when no flag names a player.
import { InputError } from '../../errors.js';
import type { PlayerOptions } from '../../game/index.js';
import { ask, checkPlayerName, LIMITS, type Streams } from '../../game/internal.js';
import { plainLine } from '../../text/index.js';

function wrong(message: string): InputError {
  return new InputError('ERR_INVALID_OPTION', message);
}

/** Asks until `parse` accepts the answer. What it throws is shown as the reason for asking again. */
async function askUntil<Value>(streams: Streams, question: string, parse: (answer: string) => Value): Promise<Value> {
  for (;;) {
    const answer = await ask(streams, question);
    if (answer === undefined)
      throw wrong('the input ended before the players were set up; --robots or --human can name them');
    try {
      return parse(answer.trim());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      streams.output.write(`Try again: ${plainLine(error.message)}.\n`);
    }
  }
}

function parseCount(answer: string): number {
  if (/^\d+$/.test(answer) && Number(answer) >= 1 && Number(answer) <= LIMITS.threads) return Number(answer);
  throw wrong(`answer with a number from 1 to ${LIMITS.threads}`);
}

function parseKind(answer: string): 'human' | 'random' {
  if (/^(h|human|1)$/i.test(answer)) return 'human';
  if (/^(r|robot|2)$/i.test(answer)) return 'random';
  throw wrong('answer h for a human or r for a robot');
}

/** Asks who plays. `residents` are the names that the world's own people have. */
export async function askForPlayers(streams: Streams, residents: readonly string[]): Promise<PlayerOptions[]> {
  const count = await askUntil(streams, 'How many players? ', parseCount);
  const taken = new Set<string>();
  const players: PlayerOptions[] = [];
  while (players.length < count) {
    const name = await askUntil(streams, `Name of player ${players.length + 1}? `, (answer) => {
      checkPlayerName(answer, taken);
      if (residents.includes(answer)) throw wrong(`somebody in this world is called "${answer}"`);
      return answer;
    });
    taken.add(name);
    players.push({ name, strategy: await askUntil(streams, `Is ${name} a human or a robot (h/r)? `, parseKind) });
  }
  return players;
}
