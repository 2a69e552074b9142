import { InputError, WorldFileError } from '../../errors.js';
import { splitLines } from '../../text/index.js';
import { checkDefinition } from '../world/definition/check-definition.js';
import type { WorldDefinition } from '../world/definition/definition.js';
import type { Draft } from './draft.js';
import { finishDraft } from './finish-draft.js';
import { badFile, readText } from './source-file.js';

/** Reads a definition saved as JSON. It is held to the rules for an object, and then warned about like any file. */
export async function readJson(file: string, draft: Draft): Promise<WorldDefinition> {
  const { places, synonyms = {}, ...lists } = parse(file, await readText(file));
  const at = { file };
  for (const place of places) draft.addPlace(place, at).exits = place.exits?.map((record) => ({ record, at })) ?? [];
  for (const list of ['items', 'puzzles', 'people'] as const)
    for (const record of lists[list] ?? []) draft.add(list, record, at);
  for (const [word, meaning] of Object.entries(synonyms)) draft.synonyms.set(word, meaning);
  return finishDraft(draft);
}

function parse(file: string, text: string): WorldDefinition {
  try {
    return checkDefinition(JSON.parse(text));
  } catch (error) {
    if (error instanceof InputError) throw new WorldFileError(error.code, { file }, error.message);
    if (!(error instanceof SyntaxError)) throw error;
    const position = /position (\d+)/.exec(error.message)?.[1];
    const line = position === undefined ? undefined : splitLines(text.slice(0, Number(position) + 1)).length;
    throw badFile({ file, line }, `not valid JSON: ${error.message.replace(/\s+/g, ' ')}`);
  }
}
