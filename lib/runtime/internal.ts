// Runs real code deterministically, for the explorer and for the game's `seeded` schedule and virtual clock.
export { type CalendarHandle, EventSchedule } from './discrete-events/calendar.js';
export { RealTimerGuard } from './discrete-events/real-timers.js';
export { VirtualThread } from './discrete-events/virtual-thread.js';
export { AsyncWaits } from './event-loop/async-waits.js';
export { EventLoop } from './event-loop/event-loop.js';
export { openPort, portNumberOf } from './event-loop/message-port.js';
export { drainMicrotasks, repairAsyncStack } from './event-loop/microtasks.js';
export type { Message, PortHost, PortOperation } from './event-loop/port-end.js';
export { MAX_PORTS, PortTable, PortWord, peerOf } from './event-loop/port-table.js';
export { TASK_KINDS, type Task } from './event-loop/task.js';
export { type Agent, running, withoutAgent } from './globals/agent.js';
export { isAccessByNode } from './globals/callers.js';
export { refuseExitHandlers } from './globals/outside-world.js';
export type { Patches } from './globals/patches.js';
export { replaceGlobals } from './globals/replace-globals.js';
export { HandOver } from './hand-over.js';
export {
  ACCESSES,
  type Access,
  type AsyncWait,
  type Interceptor,
  interceptAtomics,
  type NativeAccess,
  PASS_THROUGH,
  type Target,
  type Value,
  type View,
  type WaitResult,
} from './interception.js';
export { addressesFor, MemoryMap } from './memory-map.js';
export { joinSchedule, SeededSchedule, type SeededScheduleHandle, type SeededThread } from './seeded.js';
export { type Between, ClockReader, VirtualClock } from './virtual-clock.js';
export { BLOCKING, NOBODY, WaitQueues } from './wait-queues.js';
