import { expect, test, vi } from 'vitest';
import { shapeChecker } from '../../lib/text/json-shape.ts';

test('names the first part that does not fit, and builds its schema once, when first used', () => {
  const define = vi.fn((v) => v.object({ cases: v.array(v.object({ id: v.string() })) }));
  const findMisfit = shapeChecker(define);
  expect(define).not.toHaveBeenCalled();
  expect(findMisfit({ cases: [{ id: 'a', more: 1 }] })).toBeUndefined();
  expect(findMisfit({ cases: [{ id: 'a' }, {}, { id: 2 }] }).path).toBe('.cases[1].id');
  expect(findMisfit(null).path).toBe('');
  expect(define).toHaveBeenCalledOnce();
});
