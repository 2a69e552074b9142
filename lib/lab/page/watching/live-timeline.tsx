// The last seconds of the game, drawn as the report's timeline is: waits stand on a player's line, and holds hang from it.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { LiveSpan } from '../../protocol.js';
import type { GameProps } from './tables.js';

const GUTTER = 90;
const AXIS_HEIGHT = 18;
const BAR_HEIGHT = 14;
/** The terminal can be held together with a chest, so it has a thin bar of its own below. */
const TERMINAL_HEIGHT = 4;
const ROW_HEIGHT = 2 * BAR_HEIGHT + TERMINAL_HEIGHT + 5;
const LETTER_WIDTH = 7;
const LETTERS_IN_GUTTER = 12;

function useWidth(): [box: { current: HTMLDivElement | null }, width: number] {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(2 * GUTTER);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.max(entry?.contentRect.width ?? 0, 2 * GUTTER)));
    observer.observe(box.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return [box, width];
}

function fitted(text: string, letters: number): string {
  const all = [...text];
  return all.length <= letters ? text : `${all.slice(0, letters - 1).join('')}…`;
}

function laneOf({ kind, isTerminal }: LiveSpan): 'wait' | 'hold' | 'terminal' {
  return kind === 'hold' && isTerminal ? 'terminal' : kind;
}

const LANES = {
  wait: { top: 0, height: BAR_HEIGHT },
  hold: { top: BAR_HEIGHT + 1, height: BAR_HEIGHT },
  terminal: { top: 2 * BAR_HEIGHT + 2, height: TERMINAL_HEIGHT },
};

export function LiveTimeline({ outline: { players, windowMs, sampleMs, isPaced }, frame }: GameProps): VNode {
  const [box, width] = useWidth();
  const fromMs = Math.max(0, frame.nowMs - windowMs);
  const xOf = (timeMs: number): number => GUTTER + (Math.max(0, timeMs - fromMs) / windowMs) * (width - GUTTER - 1);
  const topOf = (player: number): number => AXIS_HEIGHT + player * ROW_HEIGHT;
  const height = topOf(players.length);
  const bars = frame.spans.map((span) => {
    const [lane, x] = [laneOf(span), xOf(span.startMs)];
    return { span, lane, x, y: topOf(span.player) + LANES[lane].top, length: Math.max(1, xOf(span.endMs) - x) };
  });
  // One path for all of a lane's bars, since a game with no pauses has thousands.
  const pathOf = (lane: keyof typeof LANES): string =>
    bars
      .filter((bar) => bar.lane === lane)
      .map(({ x, y, length }) => `M${x.toFixed(1)} ${y}v${LANES[lane].height}h${length.toFixed(1)}V${y}z`)
      .join('');
  const tickMs = width < 700 ? 5000 : 1000;
  const ticks = Array.from({ length: windowMs / tickMs }, (_, at) => (Math.ceil(fromMs / tickMs) + at) * tickMs);
  return (
    <div ref={box}>
      <svg class="timeline" width={width} height={height} role="img" aria-label="Timeline">
        {ticks.map((timeMs) => (
          <g transform={`translate(${xOf(timeMs)})`}>
            <path class="tick" d={`M0 4V${height}`} />
            <text class="axis" x={3} y={12}>
              {timeMs / 1000} s
            </text>
          </g>
        ))}
        {players.map((name, player) => (
          <g transform={`translate(0 ${topOf(player) + BAR_HEIGHT + 0.5})`}>
            <text y={4}>{fitted(name, LETTERS_IN_GUTTER)}</text>
            <path class="running" d={`M${GUTTER} 0H${xOf(frame.nowMs)}`} />
          </g>
        ))}
        {(['wait', 'hold', 'terminal'] as const).map((lane) => (
          <path class={lane} d={pathOf(lane)} />
        ))}
        {bars
          .filter(({ lane, length }) => lane !== 'terminal' && length > 4 * LETTER_WIDTH)
          .map(({ span, x, y, length }) => (
            <text key={span.id} class="label" x={x + 3} y={y + BAR_HEIGHT - 3}>
              {fitted(span.lock, Math.floor((length - 3) / LETTER_WIDTH))}
            </text>
          ))}
      </svg>
      <p class="note legend">
        <span class="key wait">waiting</span> <span class="key hold">holding</span>{' '}
        <span class="key terminal">holding the terminal</span> Sampled every {sampleMs} ms.{' '}
        {isPaced
          ? 'Anything shorter may be missed.'
          : 'Holds are far shorter than that, so each mark is one that a sample met. To follow them, add --hold-ms.'}
      </p>
    </div>
  );
}
