// The shared memory, and each lock's holder and queue.
import type { VNode } from 'preact';
import type { MemoryView, PrimitiveView } from '../../../explore/internal.js';
import { counted, figure } from '../../../text/index.js';
import type { Position } from '../../protocol.js';
import { Card, Name } from '../parts.js';

const COUNTS: Readonly<Record<string, (count: number) => string>> = {
  Semaphore: (count) => counted(count, 'free permit'),
  Channel: (count) => counted(count, 'message'),
  Barrier: (count) => `${count} arrived`,
};

function Names({ names, position }: { names: readonly string[]; position: Position }): VNode {
  return (
    <>
      {names.map((name) => (
        <Name name={name} index={position.threads.findIndex((thread) => thread.name === name)} />
      ))}
    </>
  );
}

function Cells({
  view,
  before,
  position,
}: {
  view: MemoryView;
  before: MemoryView | undefined;
  position: Position;
}): VNode {
  const { length, values, queues } = view;
  return (
    <td>
      <div class="cells">
        {values.map((value, index) => (
          <span
            class={before && before.values[index] !== value ? 'cell changed' : 'cell'}
            data-index={length > 1 ? index : undefined}
          >
            {value}
          </span>
        ))}
        {length > values.length && <span class="note">and {figure(length - values.length)} more</span>}
      </div>
      {queues.map(({ index, threads }) => (
        <div class="note">
          Waiting on [{index}]: <Names names={threads} position={position} />
        </div>
      ))}
    </td>
  );
}

function Holders({ view, position }: { view: PrimitiveView; position: Position }): VNode {
  const { kind, holder, readers = [], count } = view;
  const isFree = holder === undefined && readers.length === 0 && /Mutex|RwLock/.test(kind);
  return (
    <td>
      {isFree && <span class="note">free</span>}
      {holder !== undefined && <Names names={[holder]} position={position} />}
      {holder !== undefined && kind === 'RwLock' && (
        <span class="note">{readers.length > 0 ? 'is to write after ' : 'writing'}</span>
      )}
      <Names names={readers} position={position} />
      {readers.length > 0 && <span class="note">reading</span>}
      {count !== undefined && (COUNTS[kind]?.(count) ?? count)}
    </td>
  );
}

export function SharedState({ position, previous }: { position: Position; previous: Position | undefined }): VNode {
  const { memory, primitives, nowMs } = position;
  return (
    <div>
      {primitives.length > 0 && (
        <Card id="locks" title="Locks">
          <table class="figures locks">
            <thead>
              <tr>
                <th scope="col">Lock</th>
                <th scope="col">Holder</th>
                <th scope="col">Queue</th>
              </tr>
            </thead>
            <tbody>
              {primitives.map((view) => (
                <tr>
                  <th scope="row">
                    {view.name} <span class="note">{view.kind}</span>
                  </th>
                  <Holders view={view} position={position} />
                  <td>
                    <Names names={view.queue} position={position} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
      {(memory.length > 0 || primitives.length === 0) && (
        <Card id="memory" title="Shared memory">
          {memory.length === 0 && (
            <p class="note">
              The scenario's state has none. What its functions keep in ordinary variables is not shown.
            </p>
          )}
          <table class="figures">
            <tbody>
              {memory.map((view, at) => (
                <tr>
                  <th scope="row" class="array">
                    <code>{view.name}</code>
                  </th>
                  <Cells view={view} before={previous?.memory[at]} position={position} />
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
      {nowMs > 0 && <p class="note">The clock has moved on by {figure(nowMs)} ms.</p>}
    </div>
  );
}
