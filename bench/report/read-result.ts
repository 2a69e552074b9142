// Reads a saved result.
import { describeValue, InputError } from '../../lib/errors.js';
import { decodeText } from '../../lib/text/decode-text.js';
import { type BenchResult, RESULT_FORMAT, RESULT_KIND } from '../result.js';

/** A `typeof`, a list of one shape, or an object's required keys. A key that ends in `?` may be absent. */
type Shape = 'string' | 'number' | readonly [Shape] | { readonly [key: string]: Shape };

/** The parts of a result that a comparison uses. */
const SHAPE: Shape = {
  chestlock: 'string',
  startedAt: 'string',
  durationMs: 'number',
  rounds: 'number',
  machine: { node: 'string', platform: 'string', cpu: 'string', cores: 'number', memoryMb: 'number' },
  cases: [
    {
      id: 'string',
      rows: [{ name: 'string', perSecond: 'number', marginPercent: 'number' }],
      figures: [{ name: 'string', value: 'number', 'range?': ['number'] }],
    },
  ],
};

/** The path of the first part of `value` that doesn't fit. */
function findMisfit(value: unknown, shape: Shape, path: string): string | undefined {
  if (typeof shape === 'string')
    return (shape === 'number' ? Number.isFinite(value) : typeof value === shape) ? undefined : path;
  if (typeof value !== 'object' || value === null || Array.isArray(value) !== Array.isArray(shape)) return path;
  const misfits = Array.isArray(value)
    ? value.map((item, index) => findMisfit(item, (shape as readonly [Shape])[0], `${path}[${index}]`))
    : Object.entries(shape).map(([key, inner]) => {
        const name = key.replace('?', '');
        const part = (value as Record<string, unknown>)[name];
        return part === undefined && name !== key
          ? undefined
          : findMisfit(part, inner, path ? `${path}.${name}` : name);
      });
  return misfits.find((misfit) => misfit !== undefined);
}

/** `file` names it in errors. */
export function parseResult(file: string, bytes: Uint8Array): BenchResult {
  const refuse = (cause: string): InputError => new InputError('ERR_INVALID_RESULTS', `${file}: ${cause}`);
  const notOurs = 'this is not a result of "chestlock bench --json" or "--save"';
  // `npm run bench -- --json > file` puts npm's own lines first.
  const text = decodeText(bytes)?.replace(/^(?:\s*>.*)+/, '') ?? '';
  let result: Partial<BenchResult> | null;
  try {
    result = JSON.parse(text);
  } catch {
    throw refuse(text.includes(`"${RESULT_KIND}"`) ? 'this result is cut short, or is not valid JSON' : notOurs);
  }
  if (result?.kind !== RESULT_KIND) throw refuse(notOurs);
  if (result.format !== RESULT_FORMAT) {
    throw refuse(`it has format ${describeValue(result.format)}, and this chestlock reads format ${RESULT_FORMAT}`);
  }
  const misfit = findMisfit(result, SHAPE, '');
  if (misfit !== undefined) throw refuse(`this result is damaged at ${misfit}`);
  return result as BenchResult;
}
