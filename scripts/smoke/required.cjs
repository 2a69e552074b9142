const assert = require('node:assert/strict');

assert.equal(typeof require('chestlock').simulate, 'function');
assert.equal(typeof require('chestlock/explore').explore, 'function');
assert.equal(new (require('chestlock/sync').Mutex)().tryLock(), true);
