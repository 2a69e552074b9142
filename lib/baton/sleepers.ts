/**
 * Doubles, touched only by the baton's holder: a header, then a record for each seat.
 *
 * | Record | Field       | Holds                                                              |
 * | ------ | ----------- | ------------------------------------------------------------------ |
 * | header | CLOCK       | virtual time, in milliseconds                                      |
 * | header | LAST_TICKET | how many sleeps have begun                                         |
 * | seat   | TICKET      | its place in the order of falling asleep, or 0 while it is awake   |
 * | seat   | ADDRESS     | what it sleeps on                                                  |
 * | seat   | DEADLINE    | when its own timeout ends, or infinity                             |
 * | seat   | RECHECK     | when it would wake by itself to look for dead threads, or infinity |
 */
const CLOCK = 0;
const LAST_TICKET = 1;
const TICKET = 0;
const ADDRESS = 1;
const DEADLINE = 2;
const RECHECK = 3;
const RECORD_FIELDS = 4;

export const NOBODY = -1;

/** The model of `Atomics.wait` and `Atomics.notify`: who sleeps on what, in which order, and until when. */
export class Sleepers {
  readonly #fields: Float64Array;
  readonly #seats: number;

  static allocate(seats: number): SharedArrayBuffer {
    return new SharedArrayBuffer((seats + 1) * RECORD_FIELDS * Float64Array.BYTES_PER_ELEMENT);
  }

  constructor(buffer: SharedArrayBuffer) {
    this.#fields = new Float64Array(buffer);
    this.#seats = this.#fields.length / RECORD_FIELDS - 1;
  }

  get clockMs(): number {
    return this.#fields[CLOCK] as number;
  }

  /** Moves the clock on to `timeMs`, unless it is already past it. */
  advanceTo(timeMs: number): void {
    if (timeMs > this.clockMs) this.#fields[CLOCK] = timeMs;
  }

  /** Wakes everyone and sets the clock to 0. */
  reset(): void {
    this.#fields.fill(0);
  }

  sleep(seat: number, address: number, timeoutMs: number, recheckMs = Number.POSITIVE_INFINITY): void {
    const fields = this.#fields;
    const at = recordOf(seat);
    fields[at + ADDRESS] = address;
    fields[at + DEADLINE] = this.clockMs + timeoutMs;
    fields[at + RECHECK] = this.clockMs + recheckMs;
    fields[LAST_TICKET] = (fields[LAST_TICKET] as number) + 1;
    fields[at + TICKET] = fields[LAST_TICKET];
  }

  wake(seat: number): void {
    this.#fields[recordOf(seat) + TICKET] = 0;
  }

  /** Wakes the seat that has slept longest on `address`, as the language requires, and returns it or `NOBODY`. */
  wakeFirst(address: number): number {
    let first = NOBODY;
    for (let seat = 0; seat < this.#seats; seat++) {
      if (!this.isAsleep(seat) || this.addressOf(seat) !== address) continue;
      if (first === NOBODY || this.#read(seat, TICKET) < this.#read(first, TICKET)) first = seat;
    }
    if (first !== NOBODY) this.wake(first);
    return first;
  }

  isAsleep(seat: number): boolean {
    return this.#read(seat, TICKET) !== 0;
  }

  addressOf(seat: number): number {
    return this.#read(seat, ADDRESS);
  }

  deadlineOf(seat: number): number {
    return this.#read(seat, DEADLINE);
  }

  recheckOf(seat: number): number {
    return this.#read(seat, RECHECK);
  }

  #read(seat: number, field: number): number {
    return this.#fields[recordOf(seat) + field] as number;
  }
}

function recordOf(seat: number): number {
  return (seat + 1) * RECORD_FIELDS;
}
