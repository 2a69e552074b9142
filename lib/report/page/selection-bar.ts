// The bar that stays at the top of the screen, and says which lock the page is narrowed to.
import { counted } from '../../text/index.js';
import { duration } from '../duration.js';
import type { LockEntry } from '../html/data.js';
import { button, element } from './dom.js';
import { percent } from './format.js';
import { sumOf } from './run.js';
import type { Selection } from './selection.js';

const MOST_CHOICES = 100;

function describe({ waits, waitMs }: LockEntry, allWaitMs: number): string {
  if (waits === 0) return 'Nobody waited for it.';
  return `${duration(waitMs)} in ${counted(waits, 'wait')}, ${percent(waitMs / (allWaitMs || 1))} of all waiting.`;
}

/** It offers the locks that were waited for longest, and any other once that is selected elsewhere. */
export function selectionBar(locks: readonly LockEntry[], selection: Selection): HTMLElement {
  const allWaitMs = sumOf(locks, 'waitMs');
  const offered = [...locks.entries()].sort(([, a], [, b]) => b.waitMs - a.waitMs).slice(0, MOST_CHOICES);
  const picker = element('select', { id: 'lock-picker' }, new Option('All locks', ''));
  const offer = (lock: number): void => picker.append(new Option(locks[lock]?.name, String(lock)));
  for (const [lock] of offered) offer(lock);
  picker.addEventListener('change', () => selection.select(picker.value === '' ? undefined : Number(picker.value)));
  const clear = button('Show all', () => {
    selection.select(undefined);
    picker.focus({ preventScroll: true });
  });
  const summary = element('span', { class: 'note', role: 'status' });
  const bar = element('div', { id: 'selection' }, element('label', { for: picker.id }, 'Lock'), picker, clear, summary);
  selection.follow((lock) => {
    const value = String(lock ?? '');
    if (lock !== undefined && ![...picker.options].some((option) => option.value === value)) offer(lock);
    picker.value = value;
    clear.hidden = lock === undefined;
    bar.classList.toggle('narrowed', lock !== undefined);
    summary.textContent =
      lock === undefined
        ? 'Pick one anywhere to narrow the page to it.'
        : describe(locks[lock] as LockEntry, allWaitMs);
  });
  return bar;
}
