// Must end by itself, although its pool is never closed.
import assert from 'node:assert/strict';
import { createPool, simulate } from 'chestlock';
import { Mutex } from 'chestlock/sync';

const players = [{ name: 'Ada' }, { name: 'Bo', strategy: new URL('./strategy.mts', import.meta.url) }];
const { standings, audit } = await simulate({ players, pool: createPool() });
assert.deepEqual([audit.ok, ...standings.map(({ status }) => status)], [true, 'finished', 'finished']);
assert.equal(new Mutex().backend, 'wasm');
