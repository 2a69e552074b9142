import { basename } from 'node:path';
import { plainLine, textWidth } from '../../text/index.js';
import type { CallSite } from '../agents/call-site.js';
import type { Row } from './rows.js';

const GAP = 3;
/** Past this width the columns overlap, which hides nothing, because a row has text in only one of them. */
const WIDTH = 100;
/** A longer trace shows only its beginning and its end. */
const FIRST_ROWS = 60;
const LAST_ROWS = 60;
const MAX_FILE_NAME = 40;

/** Lays rows out with a column for each thread that has any, and the source lines after them. */
export function formatTable(allRows: readonly Row[], names: readonly string[], isEndless: boolean): string {
  const [first, last] = isEndless ? [FIRST_ROWS / 2, LAST_ROWS / 3] : [FIRST_ROWS, LAST_ROWS];
  const hidden = allRows.length - first - last;
  const rows = hidden > 1 ? allRows.toSpliced(first, hidden) : allRows;
  const threads = [...new Set(rows.flatMap(({ thread }) => thread ?? []))].sort((a, b) => a - b);

  const starts = new Map<number, number>();
  let header = '';
  let end = 0;
  for (const thread of threads) {
    const name = plainLine(names[thread] as string);
    const start = textWidth(header);
    const widest = Math.max(...rows.map((row) => (row.thread === thread ? textWidth(plainLine(row.text)) : 0)));
    starts.set(thread, start);
    header = pad(
      header + name,
      start + Math.max(textWidth(name), Math.min(widest, Math.floor(WIDTH / threads.length))) + GAP,
    );
    end = Math.max(end, start + widest + GAP, textWidth(header));
  }

  const lines = rows.map(({ thread, text, site }) => {
    if (thread === undefined) return text;
    const source = [site, site?.inPackage].flatMap((place) => (place ? [shorten(place)] : [])).join(' > ');
    return pad(' '.repeat(starts.get(thread) as number) + plainLine(text), end) + source;
  });
  if (hidden > 1) lines.splice(first, 0, `... ${hidden} more lines ...`);
  return [header, '-'.repeat(end - GAP), ...lines].map((line) => line.trimEnd()).join('\n');
}

function shorten({ file, line }: CallSite): string {
  return `${plainLine(basename(file)).slice(-MAX_FILE_NAME)}:${line}`;
}

function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(width - textWidth(text), 0));
}
