import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { fixture } from '../languages/market.js';

test("defineRules infers each command's arguments in a strict TypeScript module", () => {
  const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');
  const flags = '--ignoreConfig --noEmit --strict --module nodenext --target es2023 --types node'.split(' ');
  const file = fileURLToPath(fixture('typed-rules.ts'));
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags, file], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
