// What the report's script is given. Every name in it is final, and locks and threads are given by position.
import type { LockProfile, ThreadProfile, WaitBucket } from '../sync/profile.js';

/** One thread's waits, or its holds, in order of their start. Columns of small numbers keep the file small. */
export interface PackedSpans {
  /** From the start of the span before, or of the profile. */
  readonly stepsNs: readonly number[];
  readonly lengthsNs: readonly number[];
  /** Positions in `lockNames`. */
  readonly locks: readonly number[];
  /** Positions in `tracks`, or -1: of a wait, who held the lock; of a hold, who handed it over. */
  readonly others: readonly number[];
  /** Of a hold that was handed over, how long before its start the lock was released. Else 0. */
  readonly delaysNs: readonly number[];
}

export interface TimelineData {
  readonly elapsedNs: number;
  /** The longest waited for first. */
  readonly lockNames: readonly string[];
  readonly tracks: readonly { readonly name: string; readonly waits: PackedSpans; readonly holds: PackedSpans }[];
  /** Sentences on what the events leave out. */
  readonly gaps: readonly string[];
}

/** The first rows of a table, and how many it has in all. */
export interface Excerpt<Row> {
  readonly rows: readonly Row[];
  readonly total: number;
}

export interface BlameRow {
  readonly holder: string;
  readonly waiter: string;
  readonly lock: string;
  readonly waits: number;
  readonly waitMs: number;
}

/** `waitMs[holder][waiter]`, over all locks. */
export interface BlameMatrix {
  readonly threads: Excerpt<string>;
  readonly waitMs: readonly (readonly number[])[];
}

/** A cell of the map's grid. North is up. */
export interface Cell {
  readonly x: number;
  readonly y: number;
}

export interface MapPlace extends Cell {
  readonly name: string;
  readonly waitMs: number;
  readonly acquisitions: number;
  readonly contended: number;
}

/** An exit, between positions in the list of places. */
export interface MapExit {
  readonly from: number;
  readonly to: number;
  readonly verb: string;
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

export interface ReportData {
  readonly bottleneck: string;
  readonly totals: { readonly acquisitions: number; readonly contended: number; readonly waitMs: number };
  readonly timeline: TimelineData;
  readonly locks: Excerpt<LockProfile>;
  readonly threads: Excerpt<ThreadProfile>;
  readonly blame: Excerpt<BlameRow>;
  readonly matrix: BlameMatrix;
  readonly waits: readonly WaitBucket[];
  readonly game?: GameData;
}
