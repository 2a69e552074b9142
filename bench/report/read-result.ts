// Reads a saved result.
import { describeValue, InputError } from '../../lib/errors.js';
import { decodeText, shapeChecker } from '../../lib/text/index.js';
import { type BenchResult, RESULT_FORMAT, RESULT_KIND } from '../result.js';

/** The parts of a result that a comparison uses. */
const findMisfit = shapeChecker((v) => {
  const [text, number] = [v.string(), v.pipe(v.number(), v.finite())];
  const row = v.object({ name: text, perSecond: number, marginPercent: number });
  const figure = v.object({ name: text, value: number, range: v.optional(v.array(number)) });
  return v.object({
    chestlock: text,
    startedAt: text,
    durationMs: number,
    rounds: number,
    machine: v.object({ node: text, platform: text, cpu: text, cores: number, memoryMb: number }),
    cases: v.array(v.object({ id: text, rows: v.array(row), figures: v.array(figure) })),
  });
});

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
  const misfit = findMisfit(result);
  if (misfit !== undefined) throw refuse(`this result is damaged at ${misfit.path.slice(1)}`);
  return result as BenchResult;
}
