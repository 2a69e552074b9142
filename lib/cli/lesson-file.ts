// Reads a lesson's file as text. Importing it would run it.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeValue, InputError, toErrorData } from '../errors.js';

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

const FOLDER = fileURLToPath(new URL('../../../examples/lessons/', import.meta.url));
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

/** A form's code, from its `// Broken:` or `// Fixed:` comment to the next blank line, numbered as a trace numbers it. */
export function listForm({ source }: Lesson, form: Form): string[] {
  const lines = [...source.split('\n'), ''];
  const start = lines.findIndex((line) => line.startsWith(`// ${form}:`));
  if (start < 0) return [];
  const end = lines.findIndex((line, at) => at > start && line === '' && !/^\s/.test(lines[at + 1] ?? ''));
  return lines.slice(start, end).map((line, at) => `${String(start + at + 1).padStart(4)}  ${line}`);
}
