// The report's map, with the players on it. At each place the chest's holder stands first, and then its queue.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { BOX, CELL, centreOf, exitPath, linesOf } from '../../../report/page/internal.js';
import { figure } from '../../../text/index.js';
import type { Frame } from '../../protocol.js';
import { colourOf } from '../parts.js';
import { type GameProps, initialOf, locksOf } from './tables.js';

const TOKEN_RADIUS = 8.5;
const TOKEN_STEP = 22;
/** Below the least, the map scrolls instead of shrinking. */
const SCALES = { least: 0.6, most: 1.6 };

function Tokens({ outline: { map, players: names }, frame }: GameProps): VNode {
  const standing = frame.players.map(({ place, status }, player) => {
    const { awaited, held } = locksOf(frame, player);
    const rank = awaited
      ? 1 + awaited.queue.findIndex((user) => user.player === player)
      : held
        ? 0
        : names.length + player;
    const role = awaited ? 'waiting' : held ? 'holding' : status === 'playing' ? '' : 'out';
    return { player, place, rank, role };
  });
  return (
    <>
      {standing.map(({ player, place, rank, role }) => {
        const cell = map.places.find(({ index }) => index === place);
        if (cell === undefined) return undefined;
        const crowd = standing.filter((other) => other.place === place);
        const ahead = crowd.filter(
          (other) => other.rank < rank || (other.rank === rank && other.player < player),
        ).length;
        const step = Math.min(TOKEN_STEP, (CELL.width - TOKEN_STEP) / Math.max(1, crowd.length - 1));
        const [x, y] = centreOf(cell);
        const transform = `translate(${x + (ahead - (crowd.length - 1) / 2) * step}px, ${y + 15}px)`;
        return (
          <g key={player} class={`token ${role} ${colourOf(player)}`} style={{ transform }}>
            <title>{names[player]}</title>
            <circle r={TOKEN_RADIUS} />
            <text y={4}>{initialOf(names[player])}</text>
          </g>
        );
      })}
    </>
  );
}

function stateOf({ locks }: Frame, place: number): string {
  const lock = locks.find((each) => each.place === place);
  return lock === undefined ? '' : lock.queue.length > 0 ? 'queued' : 'held';
}

export function LiveMap({ outline, frame }: GameProps): VNode {
  const { places, exits } = outline.map;
  const width = (Math.max(...places.map(({ x }) => x)) + 1) * CELL.width;
  const height = (Math.max(...places.map(({ y }) => y)) + 1) * CELL.height;
  const lines = useMemo(() => exits.map((exit) => <path {...exitPath(exit, places)} />), [outline]);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <figure class="map-frame" tabIndex={0} aria-label="Map">
        <svg
          class={outline.isPaced ? 'map paced' : 'map'}
          viewBox={`0 0 ${width} ${height}`}
          style={{
            maxWidth: `${SCALES.most * width}px`,
            minWidth: `${SCALES.least * width}px`,
            minHeight: `${SCALES.least * height}px`,
          }}
          role="img"
          aria-label="Map"
        >
          <g>{lines}</g>
          {places.map((place) => {
            const [x, y] = centreOf(place);
            return (
              <g
                class={`place ${stateOf(frame, place.index)}`}
                transform={`translate(${x - BOX.width / 2} ${y - BOX.height / 2})`}
              >
                <rect {...BOX} rx={5} />
                {linesOf(place.name).map((line, at, { length }) => (
                  <text x={BOX.width / 2} y={27 - 6.5 * length + 13 * at}>
                    {line}
                  </text>
                ))}
              </g>
            );
          })}
          <Tokens outline={outline} frame={frame} />
        </svg>
      </figure>
      <p class="note legend">
        <span class="key held">chest open</span> <span class="key queued">open, with a queue behind its holder</span>
        {outline.placeCount > places.length &&
          ` Of ${figure(outline.placeCount)} places, these are the ${places.length} nearest to the start.`}
      </p>
    </>
  );
}
