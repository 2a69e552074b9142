// Reads a saved result.
import { describeValue, InputError } from '../../lib/errors.js';
import { decodeText } from '../../lib/text/decode-text.js';
import { findMisfit, number, type Shape, text } from '../../lib/text/json-shape.js';
import { type BenchResult, RESULT_FORMAT, RESULT_KIND } from '../result.js';

/** The parts of a result that a comparison uses. */
const SHAPE: Shape = {
  chestlock: text,
  startedAt: text,
  durationMs: number,
  rounds: number,
  machine: { node: text, platform: text, cpu: text, cores: number, memoryMb: number },
  cases: [
    {
      id: text,
      rows: [{ name: text, perSecond: number, marginPercent: number }],
      figures: [
        {
          name: text,
          value: number,
          range: (range) => range === undefined || findMisfit(range, [number]) === undefined,
        },
      ],
    },
  ],
};

/** `file` names it in errors. */
export function parseResult(file: string, bytes: Uint8Array): BenchResult {
  const refuse = (cause: string): InputError => new InputError('ERR_INVALID_RESULTS', `${file}: ${cause}`);
  const notOurs = 'this is not a result of "chestlock bench --json" or "--save"';
  // `npm run bench -- --json > file` puts npm's own lines first.
  const json = decodeText(bytes)?.replace(/^(?:\s*>.*)+/, '') ?? '';
  let result: Partial<BenchResult> | null;
  try {
    result = JSON.parse(json);
  } catch {
    throw refuse(json.includes(`"${RESULT_KIND}"`) ? 'this result is cut short, or is not valid JSON' : notOurs);
  }
  if (result?.kind !== RESULT_KIND) throw refuse(notOurs);
  if (result.format !== RESULT_FORMAT) {
    throw refuse(`it has format ${describeValue(result.format)}, and this chestlock reads format ${RESULT_FORMAT}`);
  }
  const misfit = findMisfit(result, SHAPE);
  if (misfit !== undefined) throw refuse(`this result is damaged at ${misfit.slice(1)}`);
  return result as BenchResult;
}
