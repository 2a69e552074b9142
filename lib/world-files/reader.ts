import type { Draft } from './draft.js';
import type { SourceFile } from './source-file.js';

/** Reads one layout of one kind of file. */
export interface Reader {
  /** The layout in a few words, for the message about a file that no reader takes. */
  readonly shape: string;
  /**
   * Adds the file's records to the draft. Returns false, having added nothing, if the file has another layout. Throws
   * a `WorldFileError` if it has this layout and breaks it.
   */
  read(source: SourceFile, draft: Draft): boolean;
}
