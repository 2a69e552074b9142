import type { VNode } from 'preact';
import { figure } from '../../../text/index.js';
import type { Frame, GameOutline, LiveLock } from '../../protocol.js';
import { colourOf, Name } from '../parts.js';

export interface GameProps {
  readonly outline: GameOutline;
  readonly frame: Frame;
}

/** A longer queue is counted. */
const MOST_QUEUED = 8;

export function seconds(timeMs: number): string {
  return `${(timeMs / 1000).toFixed(1)} s`;
}

/** What stands for a player on the map: 2 for Robot2, and M for Me. */
export function initialOf(name = ''): string {
  return /\d{1,2}$/.exec(name)?.[0] ?? [...name][0] ?? '';
}

/** The lock that a player waits for, and the one that they hold. A chest comes before the terminal. */
export function locksOf(
  { locks }: Frame,
  player: number,
): { awaited?: LiveLock | undefined; held?: LiveLock | undefined } {
  return {
    awaited: locks.findLast(({ queue }) => queue.some((user) => user.player === player)),
    held: locks.findLast(({ holder }) => holder?.player === player),
  };
}

function Doing({ frame, player }: { frame: Frame; player: number }): VNode {
  const { placeName, status } = frame.players[player] as Frame['players'][number];
  const { awaited, held } = locksOf(frame, player);
  if (awaited) return <span class="waiting">waits for {awaited.holder?.name ?? awaited.name}</span>;
  if (held) return <span class="holding">holds {held.name}</span>;
  return <span class="note">{status === 'playing' ? `at ${placeName}` : status}</span>;
}

export function PlayerTable({ outline, frame }: GameProps): VNode {
  return (
    <table class="figures players">
      <thead>
        <tr>
          <th scope="col">Player</th>
          <th scope="col">Now</th>
          <th scope="col" class="figure">
            Moves
          </th>
          <th scope="col" class="figure">
            Money
          </th>
        </tr>
      </thead>
      <tbody>
        {frame.players.map(({ moves, money }, player) => (
          <tr>
            <th scope="row">
              <span class={`number ${colourOf(player)}`}>{initialOf(outline.players[player])}</span>{' '}
              {outline.players[player]}
            </th>
            <td>
              <Doing frame={frame} player={player} />
            </td>
            <td class="figure">{figure(moves)}</td>
            <td class="figure">{figure(money)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function LockTable({ frame }: Pick<GameProps, 'frame'>): VNode {
  return (
    <table class="figures locks">
      <thead>
        <tr>
          <th scope="col">Lock</th>
          <th scope="col">Holder</th>
          <th scope="col">Queue</th>
        </tr>
      </thead>
      <tbody>
        {frame.locks.map(({ key, name, holder, queue }) => (
          <tr key={key}>
            <th scope="row">{name}</th>
            <td>{holder ? <Name name={holder.name} index={holder.player} /> : <span class="note">free</span>}</td>
            <td>
              {queue.slice(0, MOST_QUEUED).map((user) => (
                <Name name={user.name} index={user.player} />
              ))}
              {queue.length > MOST_QUEUED && <span class="note">and {queue.length - MOST_QUEUED} more</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
