// One line on stderr that shows how far a long run has come.
import { styleText } from 'node:util';
import { clip } from '../report/internal.js';
import { figure, plainLine } from '../text/index.js';

/** A run shorter than this shows nothing. */
const QUIET_MS = 500;
const REDRAW_MS = 100;
const BAR_WIDTH = 20;
/** On a narrower terminal the figures get the bar's room. */
const NARROWEST_WITH_BAR = 60;
const ERASE_LINE = '\r\x1b[K';

export interface Progress {
  /** Cheap enough to call for every step. Without a `total` there is a count, but no bar. */
  update(done: number, total?: number, label?: string): void;
  /** Erases the line, so that something else can be printed. It comes back by itself. */
  clear(): void;
  /** Erases the line for good. Call it before printing results, also after an error. */
  stop(): void;
}

type Screen = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

function timeLeft(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 100) return `${seconds} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function bar(share: number): string {
  const filled = Math.floor(Math.min(share, 1) * BAR_WIDTH);
  const done = '█'.repeat(filled);
  return `${process.env.NO_COLOR ? done : styleText('cyan', done)}${'░'.repeat(BAR_WIDTH - filled)} `;
}

/** Starts a progress line, such as `███░░░ 400/1,000 games, 3 s left`. It is silent unless stderr is a terminal. */
export function startProgress(firstLabel: string, screen: Screen = process.stderr): Progress {
  if (!screen.isTTY || process.env.TERM === 'dumb') return { update() {}, clear() {}, stop() {} };
  let now: { done: number; total?: number | undefined; label: string } = { done: 0, label: firstLabel };
  /** The pace is taken from the first update on, since a resumed run doesn't start at 0. */
  let first: { done: number; atMs: number } | undefined;
  let nextDrawMs = performance.now() + QUIET_MS;
  let isShown = false;

  function draw(): void {
    const atMs = performance.now();
    if (atMs < nextDrawMs) return;
    nextDrawMs = atMs + REDRAW_MS;
    const { done, total, label } = now;
    let text = `${figure(done)}${total ? `/${figure(total)}` : ''} ${plainLine(label)}`;
    if (total && first !== undefined && done > first.done && done < total) {
      text += `, ${timeLeft(((atMs - first.atMs) / (done - first.done)) * (total - done))} left`;
    }
    // The last column stays empty: some terminals wrap as soon as it is written.
    const width = (screen.columns || 80) - 1;
    const hasBar = total && width >= NARROWEST_WITH_BAR;
    screen.write(ERASE_LINE + (hasBar ? bar(done / total) + clip(text, width - BAR_WIDTH - 1) : clip(text, width)));
    isShown = true;
  }

  function clear(): void {
    if (isShown) screen.write(ERASE_LINE);
    isShown = false;
  }

  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    update(done, total, label = now.label) {
      now = { done, total, label };
      first ??= { done, atMs: performance.now() };
      // A caller that keeps the event loop busy would starve the timer.
      draw();
    },
    clear,
    stop() {
      clearInterval(timer);
      nextDrawMs = Number.POSITIVE_INFINITY;
      clear();
    },
  };
}
