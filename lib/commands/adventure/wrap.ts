import stringWidth from 'string-width';

function fill(paragraph: string, width: number): string {
  const indent = /^ */.exec(paragraph)?.[0] ?? '';
  const lines: string[] = [];
  let room = 0;
  for (const word of paragraph.trim().split(/\s+/)) {
    const length = stringWidth(word);
    if (length < room) {
      lines[lines.length - 1] += ` ${word}`;
      room -= 1 + length;
    } else {
      lines.push(indent + word);
      room = width - indent.length - length;
    }
  }
  return lines.join('\n');
}

/** Fits a text to a terminal, breaking between words. A paragraph whose lines all fit is left as it was written. */
export function wrap(text: string, width: number): string {
  const fits = (paragraph: string): boolean => paragraph.split('\n').every((line) => stringWidth(line) <= width);
  return text
    .split('\n\n')
    .map((paragraph) => (fits(paragraph) ? paragraph : fill(paragraph, width)))
    .join('\n\n');
}
