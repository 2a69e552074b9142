// What passes between the lab's server and its page, as JSON. The page names subjects, variants and steps: never a path,
// and never code.
import type { Snapshot } from '../explore/internal.js';
import type { MapLayout } from '../report/internal.js';

/** What is embedded in the page. */
export type PageData = { readonly mode: 'step'; readonly start?: Start | undefined } | { readonly mode: 'watch' };

/** Where a page opens. */
export interface Start {
  readonly subject: string;
  readonly variant: number;
  readonly steps: readonly string[];
}

/** A subject is something to step through: a lesson, an exercise or a user's scenario. */
export interface SubjectText {
  readonly id: string;
  readonly kind: 'lesson' | 'exercise' | 'scenario';
  readonly number?: number | undefined;
  readonly title: string;
  readonly summary: string;
  /** One that starts with `- ` is an item of a list. */
  readonly paragraphs: readonly string[];
  /** For a lesson on speed, which has no schedule to step: the command that runs it. */
  readonly runWith?: string | undefined;
}

export interface SubjectEntry extends SubjectText {
  /** The user's own file, if they have one. */
  readonly ownFile: string | undefined;
  /** Whether that file has passed a search, and has not changed since. */
  readonly hasPassed: boolean;
}

export interface SourceFile {
  /** As steps name it. */
  readonly file: string;
  readonly name: string;
  readonly text: string;
}

/** Lines of the main file that a variant does not run, and that would give the answer away. */
export interface Fold {
  readonly from: number;
  readonly to: number;
  readonly label: string;
}

/** A subject's files as they are now. */
export interface Revision {
  /** Changes when any of them does. */
  readonly version: number;
  readonly ownFile: string | undefined;
  /** The main file comes first. */
  readonly sources: readonly SourceFile[];
  /** A lesson's broken and fixed forms, or an exercise's trials. */
  readonly variants: readonly {
    readonly title: string;
    readonly maxKills: number;
    readonly folded: Fold | undefined;
  }[];
}

export interface StepRequest {
  readonly subject: string;
  readonly variant: number;
  /** Entries of the explorer's `steps` option. */
  readonly steps: readonly string[];
  /** One more, which goes on to the end of a call such as `lock()`. */
  readonly entry?: string | undefined;
}

/** Why the code could not be run. */
export interface Problem {
  readonly title: string;
  readonly message: string;
  readonly at?: { readonly file: string; readonly line: number } | undefined;
}

/** A snapshot as it is shown: with only the last rows, and of a failure only what to say. */
export interface Position extends Omit<Snapshot, 'failure'> {
  readonly failure: { readonly title: string; readonly message: string; readonly isCrash: boolean } | undefined;
  readonly earlierRows: number;
  /** Runs these steps in a terminal. */
  readonly command: string;
  /** The same for two positions whose lines, memory and locks are. */
  readonly picture: string;
}

export type StepReply = { readonly revision: Revision } & (
  | { readonly position: Position }
  | { readonly problem: Problem }
);

/** A schedule in the pieces that a person takes it in: each is one operation, or one call such as `lock()`. */
export type Moves = readonly (readonly string[])[];

export interface HintRequest extends StepRequest {
  /** How many steps there were at each position so far, the present one last. */
  readonly stops: readonly number[];
}

/** The step that leads towards a failure, after the first `keptSteps` of the steps so far. */
export interface Hint {
  /** The kind of failure. */
  readonly title: string;
  readonly keptSteps: number;
  readonly thread: string;
  readonly entry: string;
}

export type HintReply = { readonly hint: Hint | undefined } | { readonly problem: Problem };

export interface SearchResult {
  readonly verdict: 'passed' | 'incomplete' | 'failed' | 'error';
  readonly title: string;
  readonly message: string;
  /** The failing schedule, if there is one. */
  readonly run?: { readonly variant: number; readonly moves: Moves } | undefined;
}

/** A search answers with a line of JSON for each of these. */
export type SearchNews = { readonly schedules: number } | { readonly result: SearchResult };

export interface StepEvents {
  /** The version of each subject that has been opened. Sent on connecting, and on each change. */
  readonly versions: Readonly<Record<string, number>>;
}

/** What stays the same for a whole game. */
export interface GameOutline {
  readonly summary: string;
  readonly map: MapLayout;
  readonly placeCount: number;
  readonly playerCount: number;
  /** The names of the players that are shown, who are the first. */
  readonly players: readonly string[];
  readonly sampleMs: number;
  /** How far back the timeline goes. */
  readonly windowMs: number;
  readonly isPaced: boolean;
}

/** A hold or a wait, from the first sample that saw it to the last. */
export interface LiveSpan {
  readonly id: number;
  readonly player: number;
  readonly kind: 'hold' | 'wait';
  readonly lock: string;
  readonly isTerminal: boolean;
  readonly startMs: number;
  readonly endMs: number;
}

export interface LockUser {
  readonly player: number;
  readonly name: string;
  readonly forMs: number;
}

export interface LiveLock {
  readonly key: number;
  readonly name: string;
  /** The index of its place, if it is a chest's. */
  readonly place: number | undefined;
  readonly holder: LockUser | undefined;
  /** Whoever has waited longest comes first. */
  readonly queue: readonly LockUser[];
}

export interface LivePlayer {
  readonly place: number;
  readonly placeName: string;
  readonly moves: number;
  readonly money: number;
  readonly status: string;
}

export interface Frame {
  readonly nowMs: number;
  readonly isOver: boolean;
  readonly players: readonly LivePlayer[];
  /** The terminal's comes first, and then those that are busy. */
  readonly locks: readonly LiveLock[];
  /** Those that are new or longer since the last frame. */
  readonly spans: readonly LiveSpan[];
}

export interface WatchEvents {
  readonly outline: GameOutline;
  readonly frame: Frame;
}
