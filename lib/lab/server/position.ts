// From the explorer's snapshot to what the page shows.
import { createHash } from 'node:crypto';
import type { Snapshot } from '../../explore/internal.js';
import type { Position } from '../protocol.js';
import { withChecksInWords } from './checks-in-words.js';
import { isCrash, titleOf } from './failure-title.js';
import type { LoadedSubject } from './loaded-subject.js';
import type { Variant } from './subject.js';

const MOST_ROWS = 300;

export function positionOf(snapshot: Snapshot, { subject, revision }: LoadedSubject, variant: Variant): Position {
  const { failure, rows: all, ...rest } = subject.exercise ? withChecksInWords(snapshot, revision.sources) : snapshot;
  // Whoever is the scheduler knows that.
  const rows = all.filter(({ text }) => text !== '(is preempted)');
  const { threads, memory, primitives } = snapshot;
  return {
    ...rest,
    failure: failure && { title: titleOf(failure), message: failure.message, isCrash: isCrash(failure) },
    rows: rows.slice(-MOST_ROWS),
    earlierRows: Math.max(0, rows.length - MOST_ROWS),
    command: variant.command(rest.steps),
    picture: createHash('sha256')
      .update(JSON.stringify([threads, memory, primitives]))
      .digest('base64'),
  };
}
