/** A word as it must be typed in a POSIX shell. */
export function quoteForShell(word: string): string {
  return /^[\w./\\:@,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
