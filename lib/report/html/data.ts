// What the report's script is given. Every name in it is final. A lock is given by its position in `RunData.locks`,
// a thread by its position in `RunData.tracks`, and a line of code by its position in `RunData.sites`, or -1.
import type { LockProfile, SiteWaiting, ThreadProfile, WaitBucket } from '../../sync/index.js';
import type { Columns } from './columns.js';

/** A stretch of time. */
export interface Stretch {
  readonly startNs: number;
  readonly endNs: number;
}

/** One holder's part in one wait. */
export type PackedShare = readonly [thread: number, heldNs: number, site: number];

/** A wait or a hold, in small numbers that keep the file small. */
export interface PackedSpan {
  /** From the start of the span before, or of the profile. */
  readonly stepNs: number;
  readonly lengthNs: number;
  readonly lock: number;
  /** A thread, or -1: of a wait, who held the lock for most of it; of a hold, who handed it over. */
  readonly other: number;
  /** Of a hold that was handed over, how long before its start the lock was released. Else 0. */
  readonly delayNs: number;
  readonly site: number;
}

export interface PackedWait extends PackedSpan {
  /** The longest first. An older profile has none: it names only `other`. */
  readonly holders: readonly PackedShare[] | null;
  readonly eventLoopNs: number;
  readonly handOverNs: number;
}

export interface PackedHold extends PackedSpan {
  /** 1 if only a part of it was timed, so that it may have lasted longer. */
  readonly isEstimate: 0 | 1;
}

/** One thread. Its waits, and its holds, are in order of their start. */
export interface PackedTrack {
  readonly name: string;
  readonly waitMs: number;
  readonly causedWaitMs: number;
  readonly waits: Columns<PackedWait>;
  readonly holds: Columns<PackedHold>;
  /** The times for which its waits and holds were not kept, in order. */
  readonly unrecorded: readonly Stretch[];
}

/** A lock that can be selected. Its figures include the waits that the timeline lacks. */
export interface LockEntry {
  /** A bar has little room for a label, so a chest's lock goes by the bare name of its place. */
  readonly name: string;
  readonly waits: number;
  readonly waitMs: number;
  readonly longestWaitMs: number;
  readonly eventLoopMs: number;
  readonly handOverMs: number;
}

export interface BlameRow {
  readonly holder: number;
  readonly waiter: number;
  readonly lock: number;
  readonly waits: number;
  readonly waitMs: number;
}

export interface Site {
  /** `file:line`, as the text report writes it. */
  readonly label: string;
  /** Empty if it has none. */
  readonly functionName: string;
}

export type SiteRow = Required<SiteWaiting>;

/** What the parts that follow the selection are drawn from. */
export interface RunData {
  readonly elapsedNs: number;
  /** Every lock that was waited for, and any other that the page names. */
  readonly locks: Columns<LockEntry>;
  readonly tracks: readonly PackedTrack[];
  /** The longest first. */
  readonly blame: Columns<BlameRow>;
  readonly sites: readonly Site[];
  /** The waiting by the line that held the lock, and by the line that waited. */
  readonly holderSites: Columns<SiteRow>;
  readonly waiterSites: Columns<SiteRow>;
  /** Of all locks together. */
  readonly waits: readonly WaitBucket[];
  /** Sentences on what the events leave out. */
  readonly gaps: readonly string[];
}

/** The first rows of a table, and how many it has in all. */
export interface Excerpt<Row> {
  readonly rows: readonly Row[];
  readonly total: number;
}

/** A cell of the map's grid. North is up. */
export interface Cell {
  readonly x: number;
  readonly y: number;
}

export interface MapPlace extends Cell {
  readonly name: string;
  /** The lock of its chest. */
  readonly lock: number;
  readonly waitMs: number;
  readonly acquisitions: number;
  readonly contended: number;
}

/** An exit, between positions in the list of places. */
export interface MapExit {
  readonly from: number;
  readonly to: number;
  readonly verb: string;
  /** One step in its direction, if the verb is a point of the compass. */
  readonly heading: Cell | undefined;
}

/** Where places lie, and the exits between them. */
export interface MapLayout {
  /** `index` is a place's position in its world. */
  readonly places: readonly (Cell & { readonly index: number; readonly name: string })[];
  readonly exits: readonly MapExit[];
}

export interface MapData {
  readonly places: Excerpt<MapPlace>;
  /** Of the exits between the places shown. */
  readonly exits: Excerpt<MapExit>;
}

export interface StandingRow {
  readonly rank: number;
  readonly name: string;
  readonly money: number;
  readonly moves: number;
  readonly status: string;
  readonly backpack: string;
}

export interface GameData {
  readonly summary: string;
  readonly map: MapData;
  readonly standings: Excerpt<StandingRow>;
}

/** A row of the table of locks or of threads. */
export type UsageRow<Figures> = Figures & { readonly isHoldEstimated: boolean };

export interface ReportData {
  readonly bottleneck: string;
  /** What to know before reading any figure. */
  readonly notes: readonly string[];
  readonly totals: { readonly acquisitions: number; readonly contended: number; readonly waitMs: number };
  /** An older profile blames all waiting on holders, the time between holds too, and so can't tell its causes. */
  readonly hasCauses: boolean;
  readonly run: RunData;
  /** The longest waited for first. */
  readonly locks: Excerpt<UsageRow<LockProfile> & { readonly lock: number }>;
  /** Those that caused the most waiting first. */
  readonly threads: Excerpt<UsageRow<ThreadProfile>>;
  readonly game?: GameData;
}
