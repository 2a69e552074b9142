import { InputError, locate } from '../../../errors.js';
import { figure } from '../../../text/index.js';
import type { Room } from '../../world/capacity.js';
import type { WorldDefinition } from '../../world/definition/definition.js';
import { LIMITS } from '../../world/memory/limits.js';
import { BUILT_IN_RULES } from '../../world/rules/built-in-rules.js';
import type { RuleBook } from '../../world/rules/rule-book.js';
import { isCreation, wordsOf } from './trading.js';

type Counted = 'places' | 'people' | 'items';

/** Reads a script ahead of running it, to find where it ends and how large a world it can need. */
export class ScriptCount {
  /** Whether `end` has been read. */
  hasEnded = false;
  readonly #file: string;
  readonly #rules: RuleBook;
  /** What the limits leave, beside the world that the script starts in. */
  readonly #spare: Readonly<Record<Counted, number>>;
  readonly #places = new Set<string>();
  readonly #people = new Set<string>();
  #items = 0;
  #nameUnits = 0;
  #hasOwnCommands = false;
  #line = 0;

  /** `file` names the script in errors. */
  constructor(file: string, rules: RuleBook, { places, people = [], items = [] }: WorldDefinition) {
    this.#file = file;
    this.#rules = rules;
    this.#spare = {
      places: LIMITS.places - places.length,
      people: LIMITS.people - people.length,
      items: LIMITS.items - items.length,
    };
  }

  /** Enough for every line so far to succeed. There is no telling how many items a user's command makes. */
  get room(): Room {
    const items = this.#hasOwnCommands ? this.#spare.items : this.#items;
    return { places: this.#places.size, people: this.#people.size, items, nameUnits: this.#nameUnits };
  }

  /** Enough for any script, and so for one whose rest hasn't arrived yet. */
  get largestRoom(): Room {
    // The usual allowance for so many names is already longer than a script can be.
    return this.#spare;
  }

  /** Counts the script's next lines, and gives those before `end`. Throws `ERR_LIMIT` at a line that passes a limit. */
  add(lines: readonly string[]): readonly string[] {
    for (let index = 0; index < lines.length; index++) {
      const words = wordsOf(lines[index] as string);
      this.#line++;
      if (isCreation(words)) this.#addCreation(words);
      else if (words.length > 1) this.#addCommand(words);
      else if (words[0]?.toLowerCase() === 'end') {
        this.hasEnded = true;
        return lines.slice(0, index);
      }
    }
    return lines;
  }

  #addCreation([, what = '', second = '', third = '']: readonly string[]): void {
    const keyword = what.toLowerCase();
    if (keyword === 'item') this.#need('items', ++this.#items, third);
    else if (keyword === 'location') this.#need('places', this.#places.add(third).size, third);
    else if (this.#rules.people.numberOf(what)) this.#need('people', this.#people.add(second).size, second);
  }

  #addCommand(words: readonly string[]): void {
    const keyword = (words[1] as string).toLowerCase();
    if (keyword === 'gather' || keyword === 'craft') this.#need('items', ++this.#items, words.at(-1) as string);
    else if (this.#rules.commands[keyword] !== undefined && BUILT_IN_RULES.commands?.[keyword] === undefined) {
      this.#hasOwnCommands = true;
    }
  }

  #need(what: Counted, count: number, name: string): void {
    this.#nameUnits += name.length;
    if (count <= this.#spare[what]) return;
    const cause = `a world holds at most ${figure(LIMITS[what])} ${what}, and this line could make one more`;
    throw new InputError('ERR_LIMIT', locate({ file: this.#file, line: this.#line }, cause));
  }
}
