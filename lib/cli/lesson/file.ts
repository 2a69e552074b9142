// Reads a lesson's file as text. Importing it would run it.

import { readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeValue, InputError, toErrorData } from '../../errors.js';
import type { ExploreOptions } from '../../explore/index.js';
import { packageFile } from '../../package-files.js';

/** What a lesson's opening comment says. */
export interface Introduction {
  readonly number: number;
  /** A correctness lesson runs one form under the explorer. A speed lesson measures both. */
  readonly kind: 'correctness' | 'speed';
  readonly title: string;
  readonly summary: string;
  readonly paragraphs: readonly string[];
}

export interface Lesson {
  readonly name: string;
  readonly file: string;
  readonly source: string;
  /** A learner's own file may have none. */
  readonly introduction: Introduction | undefined;
}

export interface BundledLesson extends Lesson {
  readonly introduction: Introduction;
}

export type Form = 'Broken' | 'Fixed';

const FOLDER = fileURLToPath(packageFile('examples/lessons/'));
const OPENING_COMMENT = /^\s*\/\*\n(.+?): (.+)\nLesson (\d+), on (correctness|speed)\..*\n([\s\S]*?)\*\//;

function introduce(source: string): Introduction | undefined {
  const [, title = '', summary = '', number, kind, text] = OPENING_COMMENT.exec(source) ?? [];
  if (text === undefined) return undefined;
  const paragraphs = text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/\s+/g, ' '));
  return { number: Number(number), kind: kind as Introduction['kind'], title, summary, paragraphs };
}

function readLesson(file: string): Lesson {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    const { code, message } = toErrorData(error);
    const cause = code === 'ENOENT' ? 'there is no such file' : message;
    throw new InputError('ERR_INVALID_MODULE', `cannot read the lesson ${file}: ${cause}`);
  }
  const source = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  return { name: basename(file, extname(file)), file, source, introduction: introduce(source) };
}

/** The lessons that come with the package, in teaching order. */
export function bundledLessons(): BundledLesson[] {
  return readdirSync(FOLDER)
    .filter((name) => extname(name) === '.mjs')
    .map((name) => readLesson(join(FOLDER, name)))
    .filter((lesson): lesson is BundledLesson => lesson.introduction !== undefined)
    .sort((a, b) => a.introduction.number - b.introduction.number);
}

/** Finds a bundled lesson by its name or number, or a learner's by its path. */
export function findLesson(wanted: string): Lesson {
  if (/[./\\]/.test(wanted)) return readLesson(resolve(wanted));
  const lessons = bundledLessons();
  const found = lessons.find(({ name, introduction }) => wanted === name || wanted === String(introduction.number));
  if (found) return found;
  const names = lessons.map(({ name }) => name).join(', ');
  throw new InputError('ERR_UNKNOWN_LESSON', `there is no lesson ${describeValue(wanted)}; the lessons are ${names}`);
}

/** A form's first and last line, from its `// Broken:` or `// Fixed:` comment to the next blank line. */
export function findForm({ source }: Lesson, form: Form): { from: number; to: number } | undefined {
  const lines = [...source.split('\n'), ''];
  const start = lines.findIndex((line) => line.startsWith(`// ${form}:`));
  if (start < 0) return undefined;
  const end = lines.findIndex((line, at) => at > start && line === '' && !/^\s/.test(lines[at + 1] ?? ''));
  return { from: start + 1, to: end };
}

/** A form's code, numbered as a trace numbers it. */
export function listForm(lesson: Lesson, form: Form): string[] {
  const { from = 1, to = 0 } = findForm(lesson, form) ?? {};
  const lines = lesson.source.split('\n').slice(from - 1, to);
  return lines.map((line, at) => `${String(from + at).padStart(4)}  ${line}`);
}

/** The search that a correctness lesson runs on itself, as far as its `options` spell it out. */
export function searchOf({ source }: Lesson): ExploreOptions {
  const [, options = ''] = /\bconst options = \{([^}]*)\}/.exec(source) ?? [];
  const [, search] = /\bsearch: ['"](\w+)['"]/.exec(options) ?? [];
  const limits = [...options.matchAll(/\b(max(?:Preemptions|Kills|Steps|Schedules|Spins)): ([\d_]+|Infinity)/g)];
  return {
    ...(search !== undefined && { search: search as ExploreOptions['search'] }),
    ...(/\ballowRaces: true\b/.test(options) && { allowRaces: true }),
    ...Object.fromEntries(limits.map(([, name, value = '']) => [name, Number(value.replaceAll('_', ''))])),
  };
}
