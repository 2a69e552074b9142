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

/** Text that can also be wrapped after a slash, as a long path should be. */
export function breakable(text: string): Child[] {
  return text.split(/(?<=[/\\])/).flatMap((part, at) => (at === 0 ? [part] : [element('wbr'), part]));
}

/** The text of a table's cell. It is wrapped where the table lacks room, but a short `text` keeps to one line. */
export function words(text: string, ...children: Child[]): HTMLElement {
  const made = element('div', { class: 'words' }, ...children);
  made.style.setProperty('--letters', String(text.length));
  return made;
}

/** A box in which something that is wider than the screen scrolls sideways. */
export function scroller(wide: Node): HTMLElement {
  return element('div', { class: 'scroller' }, wide);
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
