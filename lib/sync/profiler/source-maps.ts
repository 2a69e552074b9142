// Maps a line that ran to its source, by the source map that its file names.
import type { SourceMap } from 'node:module';
import type { Frame } from './call-sites.js';

// Importing these as modules would slow every worker's start, and only a reader needs them.
const files = (): typeof import('node:fs') => process.getBuiltinModule('node:fs');
const urls = (): typeof import('node:url') => process.getBuiltinModule('node:url');

const MAP_COMMENT = '//# sourceMappingURL=';

interface LoadedMap {
  readonly map: SourceMap;
  /** What its sources are relative to. */
  readonly base: URL;
}

/** By path. A process keeps running the code that it loaded, so these never go stale. */
const loadedMaps = new Map<string, LoadedMap | undefined>();

function toPath(location: string): string {
  return location.startsWith('file:') ? urls().fileURLToPath(location) : location;
}

function loadMap(path: string): LoadedMap | undefined {
  const code = files().readFileSync(path, 'utf8');
  const at = code.lastIndexOf(MAP_COMMENT);
  if (at < 0) return undefined;
  const script = urls().pathToFileURL(path);
  const url = new URL(code.slice(at + MAP_COMMENT.length).split('\n', 1)[0] as string, script);
  const isInline = url.protocol === 'data:';
  const encoded = url.href.slice(url.href.indexOf(',') + 1);
  const inline = (): string =>
    url.href.includes(';base64,') ? Buffer.from(encoded, 'base64').toString() : decodeURIComponent(encoded);
  const payload = JSON.parse(isInline ? inline() : files().readFileSync(url, 'utf8'));
  const root = payload.sourceRoot ? String(payload.sourceRoot).replace(/\/?$/, '/') : '';
  const { SourceMap } = process.getBuiltinModule('node:module');
  return { map: new SourceMap(payload), base: new URL(root, isInline ? script : url) };
}

function mapFrame({ file, line, column }: Frame): { file: string; line: number } | undefined {
  const path = toPath(file);
  if (!loadedMaps.has(path)) {
    // A map that fails to load is not tried again.
    loadedMaps.set(path, undefined);
    loadedMaps.set(path, loadMap(path));
  }
  const loaded = loadedMaps.get(path);
  const entry = loaded?.map.findEntry(line - 1, column - 1);
  // Code that the map leaves out gets the entry of some line before it.
  if (!loaded || !entry || !('originalSource' in entry) || entry.generatedLine !== line - 1) return undefined;
  const source = entry.originalSource.replace(/[#?]/g, encodeURIComponent);
  return { file: toPath(new URL(source, loaded.base).href), line: entry.originalLine + 1 };
}

/** A frame's path and line in the source. Without a source map that can be read, they are those that ran. */
export function sourceOf(frame: Frame): { file: string; line: number } {
  const ran = { file: toPath(frame.file), line: frame.line };
  try {
    return (frame.isMapped ? undefined : mapFrame(frame)) ?? ran;
  } catch {
    return ran;
  }
}
