// Building the page. Text only ever enters it as text nodes, so no name can become markup.

export type Child = Node | string;

/** The data that `renderPage` embedded. */
export function readData<Data>(): Data {
  return JSON.parse(document.getElementById('data')?.textContent ?? '');
}

/** An element with some attributes and children. The page's policy forbids a `style` attribute: set `.style`. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label: string, onPress: () => void): HTMLButtonElement {
  const made = element('button', { type: 'button' }, label);
  made.addEventListener('click', onPress);
  return made;
}

/** A paragraph of small print. */
export function note(...children: Child[]): HTMLElement {
  return element('p', { class: 'note' }, ...children);
}

/** A card with a heading. */
export function section(id: string, title: string, ...children: Child[]): HTMLElement {
  const heading = element('h2', { id: `${id}-title` }, title);
  return element('section', { id, 'aria-labelledby': heading.id }, heading, ...children);
}

/** Adds to the end of the page. */
export function show(...children: Child[]): void {
  document.querySelector('main')?.append(...children);
}
