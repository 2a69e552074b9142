/** Control characters but tab and newline, and the marks that reverse the direction of the text after them. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Makes a user's text safe for a terminal: whatever could steer it becomes a visible replacement mark. */
export function plainText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, '\ufffd');
}

/** As `plainText`, for text that must stay on one line. */
export function plainLine(text: string): string {
  return plainText(text).replace(/[\t\n]+/g, ' ');
}
