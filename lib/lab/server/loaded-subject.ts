import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { toErrorData } from '../../errors.js';
import { shortPath } from '../../text/index.js';
import { explainRefusal } from '../exercises/index.js';
import type { Problem, Revision } from '../protocol.js';
import { withoutLessonModule } from './lesson-anywhere.js';
import { findSyntaxError, readOwnSources, stampOf } from './own-sources.js';
import type { Subject, Variant } from './subject.js';

const PROBLEMS: Readonly<Record<string, string>> = {
  ERR_SCENARIO_STALLED: 'Endless loop',
  ERR_CRASHED: 'Crash',
  ERR_INVALID_STEPS: 'Impossible step',
};

/** A subject's files at one moment. Once any of them changes it is stale, and a new one takes its place. */
export class LoadedSubject {
  readonly subject: Subject;
  readonly file: string;
  readonly revision: Revision;
  readonly variants: readonly Variant[] = [];
  /** Why it has no variants, if so. */
  readonly fault: unknown;
  hasPassed = false;
  readonly #watched: readonly string[];
  readonly #stamp: string;

  constructor(subject: Subject, version: number) {
    const isOwn = subject.bundledFile === undefined || existsSync(subject.file);
    this.subject = subject;
    this.file = isOwn ? subject.file : (subject.bundledFile as string);
    // Stamp the files before the reading that counts, so that a save in between shows as a change.
    this.#watched = [subject.file, ...readOwnSources(this.file).map(({ file }) => file)];
    this.#stamp = stampOf(this.#watched);
    try {
      this.variants = subject.variantsOf(this.file);
    } catch (error) {
      this.fault = error;
    }
    this.revision = {
      version,
      ownFile: isOwn ? shortPath(subject.file) : undefined,
      sources: readOwnSources(this.file),
      variants: this.variants.map(({ title, options, folded }) => ({ title, folded, maxKills: options.maxKills ?? 0 })),
    };
  }

  get isStale(): boolean {
    return stampOf(this.#watched) !== this.#stamp;
  }

  /** Where its code runs. The file's own folder makes messages name it briefly, but a user's scenario may need theirs. */
  get folder(): string {
    return this.subject.text.kind === 'scenario' ? process.cwd() : dirname(this.file);
  }

  async explain(error: unknown): Promise<Problem> {
    const message = withoutLessonModule(explainRefusal(error));
    const syntaxError = message.includes('SyntaxError') ? await findSyntaxError(this.revision.sources) : undefined;
    const title = PROBLEMS[toErrorData(error).code ?? ''] ?? (/exit code|crashed/.test(message) ? 'Crash' : undefined);
    return syntaxError ?? { title: title ?? 'The file cannot be run', message };
  }
}
