// What the page's parts need in order to change the selection, and to follow it.
import { button, type Child, element } from './dom.js';
import type { Selection } from './selection.js';
import type { Column } from './table.js';

/** A column of locks' names, each of which selects its lock. */
export function lockColumn<Row extends { readonly lock: number }>(
  nameOf: (row: Row) => string,
  selection: Selection,
): Column<Row> & { readonly render: (row: Row) => HTMLElement } {
  function render(row: Row): HTMLElement {
    const made = button(nameOf(row), () => selection.toggle(row.lock));
    made.className = 'lock';
    made.dataset.lock = String(row.lock);
    made.ariaPressed = String(row.lock === selection.lock);
    return made;
  }
  return { title: 'Lock', value: nameOf, render };
}

/** A box that stays as it is, but for marking the selected lock's name. */
export function marking(selection: Selection, ...children: Child[]): HTMLElement {
  const box = element('div', {}, ...children);
  selection.follow((lock) => {
    for (const name of box.querySelectorAll<HTMLElement>('.lock'))
      name.ariaPressed = String(name.dataset.lock === String(lock));
  });
  return box;
}

/** A box that is filled anew for each selection. If a lock's name in it has the focus, it has it afterwards too. */
export function narrowed(selection: Selection, fill: (lock: number | undefined) => Child[]): HTMLElement {
  const box = element('div');
  selection.follow((lock) => {
    const focused = box.querySelector<HTMLElement>('.lock:focus')?.dataset.lock;
    box.replaceChildren(...fill(lock));
    if (focused !== undefined) box.querySelector<HTMLElement>(`[data-lock="${focused}"]`)?.focus();
  });
  return box;
}

/**
 * Parts change their height with the selection. This scrolls the page to make up for that, so that what was pressed stays
 * under the pointer. Call it before any part follows the selection.
 */
export function keepFocusInPlace(selection: Selection): void {
  selection.follow(() => {
    const focused = document.activeElement;
    if (focused === null || focused === document.body) return;
    const { top } = focused.getBoundingClientRect();
    queueMicrotask(() => focused === document.activeElement && scrollBy(0, focused.getBoundingClientRect().top - top));
  });
}
