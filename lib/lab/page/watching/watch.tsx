// The page of `play --watch`.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted } from '../../../text/index.js';
import type { Frame, GameOutline, LiveSpan, WatchEvents } from '../../protocol.js';
import { Card } from '../parts.js';
import { listen } from '../requests.js';
import { LiveMap } from './live-map.js';
import { LiveTimeline } from './live-timeline.js';
import { LockTable, PlayerTable, seconds } from './tables.js';

/** A frame with all the spans that the timeline shows, and not only the new ones. */
function withEarlierSpans(frame: Frame, earlier: readonly LiveSpan[], windowMs: number): Frame {
  const spans = new Map([...earlier, ...frame.spans].map((span) => [span.id, span]));
  return { ...frame, spans: [...spans.values()].filter(({ endMs }) => endMs >= frame.nowMs - windowMs) };
}

function useGame(): [outline: GameOutline | undefined, frame: Frame | undefined, isConnected: boolean] {
  const [outline, setOutline] = useState<GameOutline>();
  const [frame, setFrame] = useState<Frame>();
  const [isConnected, setConnected] = useState(true);
  useEffect(() => {
    let windowMs = 0;
    const stop = listen<WatchEvents>(
      {
        outline(next) {
          windowMs = next.windowMs;
          setOutline(next);
        },
        frame(next) {
          setFrame((last) => withEarlierSpans(next, last?.spans ?? [], windowMs));
          if (next.isOver) stop();
        },
      },
      setConnected,
    );
    return stop;
  }, []);
  return [outline, frame, isConnected];
}

function describe(frame: Frame | undefined, isConnected: boolean): string {
  if (frame?.isOver) return `The game is over, after ${seconds(frame.nowMs)}. The standings are in the terminal.`;
  if (!isConnected) return 'The server does not answer, so this is the last that was seen of the game.';
  return frame ? 'The game is on.' : 'Waiting for the game to start…';
}

export function Watch(): VNode {
  const [outline, frame, isConnected] = useGame();
  useEffect(() => {
    document.title = 'The treasure hunt, live';
  }, []);
  const status = (
    <span id="news" role="status" class={`tag ${frame && !frame.isOver && isConnected ? 'ready' : ''}`}>
      {describe(frame, isConnected)}
    </span>
  );
  return (
    <>
      <div class="title">
        <h1>The treasure hunt, live</h1>
        {status}
      </div>
      {outline && frame && (
        <>
          <p class="note">{outline.summary}</p>
          <div class="watch">
            <Card id="map" title="Map">
              <LiveMap outline={outline} frame={frame} />
            </Card>
            <div>
              <Card id="players" title="Players">
                <PlayerTable outline={outline} frame={frame} />
                {outline.playerCount > outline.players.length && (
                  <p class="note">
                    These are the first {outline.players.length} of {counted(outline.playerCount, 'player')}.
                  </p>
                )}
              </Card>
              <Card id="locks" title="Locks in use">
                <LockTable frame={frame} />
              </Card>
            </div>
          </div>
          <Card id="timeline" title="Timeline">
            <LiveTimeline outline={outline} frame={frame} />
          </Card>
        </>
      )}
    </>
  );
}
