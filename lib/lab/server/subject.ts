import type { ExploreOptions } from '../../explore/index.js';
import type { Exercise } from '../exercises/index.js';
import type { Fold, SubjectText } from '../protocol.js';

/** One way to run a subject: a lesson's broken or fixed form, or one of an exercise's trials. */
export interface Variant {
  readonly title: string;
  readonly href: string;
  readonly role: 'scenario' | 'lock';
  /** For stepping and searching. They must be cloneable. */
  readonly options: ExploreOptions;
  readonly folded?: Fold | undefined;
  /** The command that runs some steps in a terminal. */
  command(steps: readonly string[]): string;
}

/** Something to step through, as the command line gives it to the server. */
export interface Subject {
  readonly text: SubjectText;
  /** The user's own file. Until it is there, `bundledFile` stands in for it. */
  readonly file: string;
  readonly bundledFile?: string;
  /** Writes `file`, as a copy of `bundledFile`. It never replaces one. */
  copy?(): void;
  /** For whichever of the two files is in use. It throws an `InputError` if that can't be run. */
  variantsOf(file: string): readonly Variant[];
  /** Set if to search it is to mark it. */
  readonly exercise?: Exercise;
}
