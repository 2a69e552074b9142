// Turns a recording's stacks into lines of code, and adds up waiting by line.
import { type Frame, PACKAGE, type Stack } from './call-sites.js';
import { Cell, type Recording, Section } from './memory.js';
import type { CallSite, SiteWaiting } from './profile.js';
import { sourceOf } from './source-maps.js';

/** Whether a source file's lines are worth naming. A stack's site is its innermost such line, or else its innermost. */
export type IsUserFile = (file: string) => boolean;

const keyOf = ({ file, line }: CallSite): string => `${file}:${line}`;

/** The distinct lines of a recording. Each thread has its own copies of the stacks, and many stacks have one line. */
export class SiteTable {
  readonly sites: CallSite[] = [];
  readonly #recording: Recording;
  readonly #isUserFile: IsUserFile;
  /** By the text of a stack. */
  readonly #lines = new Map<string, CallSite>();
  /** By the key of a line that released a lock: the line that had taken it, or null if there were several. */
  readonly #takenAt = new Map<string, CallSite | null>();
  /** Positions in `sites`, by the key of a line and by where a stack is. */
  readonly #positions = new Map<string | number, number>();

  constructor(recording: Recording, isUserFile: IsUserFile = (file) => !PACKAGE.test(file)) {
    this.#recording = recording;
    this.#isUserFile = isUserFile;
    recording.forEach(Section.releases, Cell.size, (cell) => {
      const released = this.#lineAt(recording.word(cell + Cell.row));
      const taken = this.#lineAt(recording.word(cell + Cell.tag));
      const before = this.#takenAt.get(keyOf(released));
      // A helper that releases for several callers may yet have been seen with only one of them.
      const isBeside = released.file === taken.file && released.functionName === taken.functionName;
      const isOnly = before === undefined || (before !== null && keyOf(before) === keyOf(taken));
      this.#takenAt.set(keyOf(released), isBeside && isOnly ? taken : null);
    });
  }

  /** The position in `sites` of the stack at `at`. There is none for 0. */
  positionOf(at: number): number | undefined {
    if (at === 0) return undefined;
    let position = this.#positions.get(at);
    if (position !== undefined) return position;
    const line = this.#lineAt(at);
    const site = (line.isRelease && this.#takenAt.get(keyOf(line))) || line;
    position = this.#positions.get(keyOf(site)) ?? this.sites.length;
    // One line can both take a lock and release it.
    if (position === this.sites.length || !site.isRelease) this.sites[position] = site;
    this.#positions.set(keyOf(site), position).set(at, position);
    return position;
  }

  #lineAt(at: number): CallSite {
    const text = this.#recording.textAt(at);
    let site = this.#lines.get(text);
    if (site !== undefined) return site;
    const { frames, isRelease } = JSON.parse(text) as Stack;
    const frame = frames.find((each) => this.#isUserFile(sourceOf(each).file)) ?? (frames[0] as Frame);
    site = { ...sourceOf(frame), ...(frame.name && { functionName: frame.name }), ...(isRelease && { isRelease }) };
    this.#lines.set(text, site);
    return site;
  }
}

/** Waiting by lock and line, of holders or of waiters. */
export class SiteSums {
  readonly #locks = new Map<number, Map<number | undefined, { certainMs: number; sampledMs: number }>>();

  add(lock: number, site: number | undefined, certainMs: number, sampledMs: number): void {
    const sites = this.#locks.get(lock) ?? new Map();
    const before = sites.get(site) ?? { certainMs: 0, sampledMs: 0 };
    sites.set(site, { certainMs: before.certainMs + certainMs, sampledMs: before.sampledMs + sampledMs });
    this.#locks.set(lock, sites);
  }

  /** Divides each lock's total among its lines. What is not certain goes by the sample, or to no line if there is none. */
  divide(totals: Iterable<readonly [lock: number, totalMs: number]>): SiteWaiting[] {
    const entries: SiteWaiting[] = [];
    for (const [lock, totalMs] of totals) {
      if (totalMs <= 0) continue;
      this.add(lock, undefined, 0, 0);
      const sites = [...(this.#locks.get(lock) ?? [])];
      const allSampledMs = sites.reduce((sum, [, { sampledMs }]) => sum + sampledMs, 0);
      const restMs = sites.reduce((rest, [, { certainMs }]) => rest - certainMs, totalMs);
      for (const [site, { certainMs, sampledMs }] of sites) {
        const part = allSampledMs > 0 ? sampledMs / allSampledMs : Number(site === undefined);
        // Less than that is the rounding of sums.
        const addedMs = restMs > totalMs * 1e-9 ? restMs * part : 0;
        if (certainMs + addedMs <= 0) continue;
        const isEstimate = addedMs > 0 && allSampledMs > 0;
        entries.push({ lock, ...(site !== undefined && { site }), waitMs: certainMs + addedMs, isEstimate });
      }
    }
    return entries.sort((a, b) => b.waitMs - a.waitMs);
  }
}
