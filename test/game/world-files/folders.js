import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll } from 'vitest';
import { loadWorld } from '../../../lib/game/world-files/load-world.ts';

const root = mkdtempSync(join(tmpdir(), 'chestlock-worlds-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** Makes a folder of files. In a string, `¶` is a line break, so that a small file fits on one line of a test. */
export function folder(files = {}) {
  const path = mkdtempSync(join(root, 'world-'));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(path, name), typeof content === 'string' ? content.replaceAll('¶', '\n') : content);
  }
  return path;
}

export const load = (files, options) => loadWorld(folder(files), options);

/** A warning or an error as `Rooms.txt:4: cause`, without its folder. */
export const brief = ({ file, message }) => basename(file) + message.slice(file.length);

export const warningsOf = (world) => world.warnings.map(brief);

/** The error that loading gives, in brief. */
export const refusal = (files, options) => load(files, options).then(() => 'it loaded', brief);

/** Each place as `id|name|description|exits`. */
export function sketch({ places }) {
  const exit = ({ verb, to, key }) => `${verb} ${to}${key ? `/${key}` : ''}`;
  return places.map(({ id, name, description, exits }) => [id, name, description, exits.map(exit)].join('|'));
}

/** Three rooms in a row, for tests of the other files. */
export const ROOMS = '1¶Hall¶----¶NORTH 2¶----¶2¶Den¶----¶SOUTH 1¶UP 3¶----¶3¶Loft¶----¶DOWN 2¶----';
