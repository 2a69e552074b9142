import { element } from './dom.js';

const MOST_CHOICES = 100;

/** A choice among the locks that were waited for longest. It gives a lock's position, or nothing for all of them. */
export function lockPicker(lockNames: readonly string[], onPick: (lock: number | undefined) => void): HTMLElement {
  const names = ['All locks', ...lockNames.slice(0, MOST_CHOICES)];
  const picker = element('select', { 'aria-label': 'Lock' }, ...names.map((name) => element('option', {}, name)));
  picker.addEventListener('change', () => onPick(picker.selectedIndex === 0 ? undefined : picker.selectedIndex - 1));
  return picker;
}
