import { CellTally } from './cell-tally.js';
import { FORMAT, type SweepGame } from './game.js';
import { MOST_GAMES } from './grid.js';
import type { CellSummary, SweepSummary } from './summary.js';

function inGridOrder(a: CellSummary, b: CellSummary): number {
  if (a.players !== b.players) return a.players - b.players;
  if (a.lock !== b.lock) return a.lock < b.lock ? -1 : 1;
  const axis = (['threads', 'places', 'holdMs'] as const).find((each) => a[each] !== b[each]) ?? 'thinkMs';
  return (a[axis] ?? 0) - (b[axis] ?? 0);
}

/** Which games of a sweep are done, and what they add up to. It keeps one bit of each. */
export class Tally {
  /** Pages that are never touched cost nothing. */
  readonly #done = new Uint8Array(MOST_GAMES / 8 + 1);
  /** By players and lock. */
  readonly #cells = new Map<string, CellTally[]>();
  readonly #counts = { duplicates: 0, failedPlayers: 0, failedAudits: 0 };
  #games = 0;
  #firstFault: SweepSummary['firstFault'];

  get games(): number {
    return this.#games;
  }

  has(game: number): boolean {
    return ((this.#done[game >> 3] as number) & (1 << (game & 7))) !== 0;
  }

  /** Gives false if it has that game already. */
  add(record: SweepGame): boolean {
    const { game, players, lock } = record;
    if (this.has(game)) {
      this.#counts.duplicates++;
      return false;
    }
    this.#done[game >> 3] = (this.#done[game >> 3] as number) | (1 << (game & 7));
    this.#games++;
    this.#addFaults(record);
    const key = `${players} ${lock}`;
    const cells = this.#cells.get(key) ?? [];
    let cell = cells.find((each) => each.takes(record));
    if (cell === undefined) {
      cell = new CellTally(record);
      this.#cells.set(key, [...cells, cell]);
    }
    cell.add(record);
    return true;
  }

  summarize(sweep: string, expectedGames: number): SweepSummary {
    return {
      format: FORMAT,
      sweep,
      games: this.#games,
      missing: expectedGames - this.#games,
      ...this.#counts,
      ...(this.#firstFault && { firstFault: this.#firstFault }),
      cells: [...this.#cells.values()]
        .flat()
        .map((cell) => cell.summarize())
        .filter(({ seeds }) => seeds > 0)
        .sort(inGridOrder),
    };
  }

  #addFaults({ game, seed, seats, audit }: SweepGame): void {
    const failed = seats.filter(({ status }) => status === 'failed');
    this.#counts.failedPlayers += failed.length;
    if (audit === 'failed') this.#counts.failedAudits++;
    else if (failed.length === 0) return;
    if (this.#firstFault !== undefined && this.#firstFault.game < game) return;
    const [first] = failed;
    const message = first ? `${first.name} failed: ${first.error ?? 'no reason was given'}` : 'the audit failed';
    this.#firstFault = { game, seed, message };
  }
}
