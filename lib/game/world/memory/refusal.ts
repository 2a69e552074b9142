/** An action that wasn't allowed, or lost its race. Nothing has changed. */
export interface Refusal {
  readonly ok: false;
  readonly reason: string;
}

/** What an action gives: its details, or why not. */
export type Outcome<Details = unknown> = ({ readonly ok: true } & Details) | Refusal;

export const DONE: Outcome = Object.freeze({ ok: true });

export function refuse(reason: string): Refusal {
  return { ok: false, reason };
}

/** A refusal thrown from deep inside a command, where returning one would burden every rule. Never seen by users. */
export class ThrownRefusal implements Refusal {
  readonly ok = false;
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}
