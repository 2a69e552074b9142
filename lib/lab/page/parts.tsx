// Small parts that several views have.
import type { ComponentChildren, VNode } from 'preact';

const SERIES_COLOURS = 6;

/** The class that gives the nth thread or player its colour. Its number or name always stands beside that. */
export function colourOf(index: number): string {
  return index < 0 ? '' : `series-${index % SERIES_COLOURS}`;
}

export function Name({ name, index }: { name: string; index: number }): VNode {
  return <span class={`name ${colourOf(index)}`}>{name}</span>;
}

export function Card({ id, title, children }: { id: string; title: string; children: ComponentChildren }): VNode {
  return (
    <section id={id} aria-labelledby={`${id}-title`}>
      <h2 id={`${id}-title`}>{title}</h2>
      {children}
    </section>
  );
}

interface ActionProps {
  readonly onPress: () => void;
  readonly children: ComponentChildren;
  /** The key that does the same. */
  readonly shortcut?: string | undefined;
  readonly isDisabled?: boolean;
  readonly class?: string;
}

const KEY_NAMES: Readonly<Record<string, string>> = { '←': 'ArrowLeft', '→': 'ArrowRight' };

/** A button. It is never `disabled`, which would take the keyboard's focus away from it. */
export function Action({ onPress, children, shortcut, isDisabled = false, class: classes }: ActionProps): VNode {
  return (
    <button
      type="button"
      class={classes}
      aria-disabled={isDisabled}
      aria-keyshortcuts={shortcut && (KEY_NAMES[shortcut] ?? shortcut)}
      onClick={() => isDisabled || onPress()}
    >
      {shortcut && <span class="shortcut" aria-hidden="true" data-key={shortcut} />}
      {children}
    </button>
  );
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
