// One step, or one logged access, in words.
import { peerOf, TASK_KINDS, type Task } from '../../runtime/internal.js';
import type { OperationNote } from '../agents/thread-notes.js';
import { Entry, EntryKind } from '../execution/access-log.js';
import { NOWHERE, PORTS, portAt } from '../execution/addresses.js';
import { Field, Flag, OPERATIONS } from '../execution/trace.js';
import { type Evidence, nameOfBytes, nameOfPort, noteOn } from './evidence.js';

export interface Description {
  readonly operation: string;
  readonly result?: string | undefined;
}

export function formatDescription({ operation, result }: Description): string {
  return result === undefined ? operation : `${operation} -> ${result}`;
}

/** The bytes that a step touches. */
export function elementOf(evidence: Evidence, step: number): string {
  const { trace } = evidence.execution;
  return nameOfBytes(evidence, trace.get(step, Field.address), trace.get(step, Field.size));
}

export function describeEntry(evidence: Evidence, entry: number, note: OperationNote): Description {
  const { log } = evidence.execution;
  const start = log.get(entry, Entry.start);
  const element = nameOfBytes(evidence, start, log.get(entry, Entry.end) - start);
  return describePlain(log.get(entry, Entry.kind) === EntryKind.write, element, note);
}

function describePlain(writes: boolean, element: string, { label, operand, result }: OperationNote): Description {
  if (label !== undefined) return { operation: `${writes ? 'write' : 'read'} ${element} by ${label}()` };
  return writes ? { operation: `write ${element} = ${operand}` } : { operation: `read ${element}`, result };
}

export function describeStep(evidence: Evidence, step: number): Description {
  const { trace } = evidence.execution;
  const name = OPERATIONS[trace.get(step, Field.op)];
  const address = trace.get(step, Field.address);
  const note = noteOn(evidence, step);
  const { operand, replacement, result, label } = note;
  const element = address === NOWHERE || address >= PORTS ? '' : elementOf(evidence, step);
  const port = (): number => trace.get(step, Field.operand);
  switch (name) {
    case 'start':
      return { operation: 'starts' };
    case 'wake':
      return { operation: 'wakes' };
    case 'kill':
      return { operation: 'is killed' };
    case 'recheck':
      return { operation: 'looks for dead threads' };
    case 'timeout':
      return address === NOWHERE ? { operation: 'sleep ends' } : { operation: 'wait', result: 'timed-out' };
    case 'read':
    case 'write':
      return describePlain(name === 'write', element, note);
    case 'load':
      return { operation: `load(${element})`, result };
    case 'store':
      return { operation: `store(${element}, ${operand})` };
    case 'compareExchange':
      return { operation: `compareExchange(${element}, ${operand}, ${replacement})`, result };
    case 'notify':
      return { operation: `notify(${element}${operand === 'Infinity' ? '' : `, ${operand}`})`, result };
    case 'wait':
    case 'waitAsync': {
      if (address === NOWHERE) return { operation: `sleep for ${replacement} ms` };
      const operation = `${name}(${element}, ${operand}${replacement === 'Infinity' ? '' : `, ${replacement}`})`;
      if (trace.has(step, Flag.sleeps)) return { operation };
      return { operation, result: result === operand ? 'timed-out' : 'not-equal' };
    }
    case 'post':
      return { operation: `${nameOfPort(evidence, peerOf(port()))}.postMessage(${label})` };
    case 'receive':
      return { operation: `receiveMessageOnPort(${nameOfPort(evidence, port())})`, result: label ?? 'undefined' };
    case 'close':
      return { operation: `${nameOfPort(evidence, port())}${label ? ` closes ${label}` : '.close()'}` };
    case 'task': {
      const kind = TASK_KINDS[trace.get(step, Field.operand)] as Task['kind'];
      if (kind === 'timeout' && element !== '') return { operation: `waitAsync(${element})`, result: 'timed-out' };
      const operation = describeTask(evidence, kind, label, address >= PORTS ? portAt(address) : undefined);
      return kind === 'message' ? { operation, result: label } : { operation };
    }
    default:
      return { operation: `${name}(${element}, ${operand})`, result };
  }
}

export function describeTask(evidence: Evidence, kind: Task['kind'], label?: string, port?: number): string {
  switch (kind) {
    case 'timer':
      return `${label} fires`;
    case 'immediate':
      return 'setImmediate fires';
    case 'anyTime':
      return `anyTime(${label ?? ''}) settles`;
    case 'message':
      return `message on ${nameOfPort(evidence, port as number)}`;
    case 'close':
      return `${nameOfPort(evidence, port as number)} closes`;
    case 'notified':
      return 'hears a notify';
    case 'timeout':
      return 'a wait ends by the clock';
    case 'exit':
      return 'nothing keeps it alive';
  }
}
