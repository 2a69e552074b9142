// The process in which one scenario runs for the lab. The user's code runs only in its workers, so this thread stays free
// to watch them.
import { toErrorData } from '../../errors.js';
import { Stepper } from '../../explore/internal.js';
import type { Call, Opening, Report } from './remote-stepper.js';

const MEMORY_CHECK_MS = 50;

const report = (news: Report): void => void process.send?.(news);

// A worker that is stuck in a system call would hold up an ordinary exit.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
// Ctrl-C is the parent's to handle.
process.on('SIGINT', () => {});

let stepper: Stepper;

function open({ href, role, options, maxMemoryMb }: Opening): void {
  stepper = new Stepper(href, { ...options, onProgress: (schedules) => report({ schedules }) }, role);
  // Unlike a limit on the heap, this counts buffers too, and all the workers together.
  setInterval(() => {
    if (process.memoryUsage.rss() > maxMemoryMb * 2 ** 20) report({ isOutOfMemory: true });
  }, MEMORY_CHECK_MS);
}

async function serve({ id, method, operands }: Call): Promise<void> {
  try {
    report({ id, value: await Reflect.apply(stepper[method], stepper, operands) });
  } catch (error) {
    report({ id, error: toErrorData(error) });
  }
}

process.on('message', (message: Opening | Call) => ('href' in message ? open(message) : serve(message)));
