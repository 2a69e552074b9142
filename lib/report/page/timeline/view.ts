import type { Stretch } from '../../html/data.js';

/** Events are timed to the nanosecond, so a closer look shows nothing new. */
const NARROWEST_NS = 200;

/** The stretch of the run that the timeline shows. */
export class View {
  fromNs = 0;
  lengthNs: number;
  readonly #runNs: number;
  readonly #onChange: () => void;

  constructor(elapsedNs: number, onChange: () => void) {
    this.#runNs = Math.max(elapsedNs, NARROWEST_NS);
    this.lengthNs = this.#runNs;
    this.#onChange = onChange;
  }

  get toNs(): number {
    return this.fromNs + this.lengthNs;
  }

  /** The time at a share of the width. */
  timeAt(share: number): number {
    return this.fromNs + share * this.lengthNs;
  }

  /** Shows `lengthNs` of the run, as far as it allows, with `timeNs` at `share` of the width. */
  place(timeNs: number, share: number, lengthNs = this.lengthNs): void {
    this.lengthNs = Math.min(Math.max(lengthNs, NARROWEST_NS), this.#runNs);
    this.fromNs = Math.min(Math.max(timeNs - share * this.lengthNs, 0), this.#runNs - this.lengthNs);
    this.#onChange();
  }

  showAll(): void {
    this.place(0, 0, this.#runNs);
  }

  /** Magnifies by `factor`. The time at `share` of the width stays where it is. */
  zoom(factor: number, share = 0.5): void {
    this.place(this.timeAt(share), share, this.lengthNs / factor);
  }

  /** Moves by a share of the width. */
  pan(share: number): void {
    this.place(this.timeAt(share), 0);
  }

  /** Puts a span in the middle, `widths` times its length being shown. */
  centre({ startNs, endNs }: Stretch, widths?: number): void {
    this.place((startNs + endNs) / 2, 0.5, widths === undefined ? this.lengthNs : widths * (endNs - startNs));
  }
}
