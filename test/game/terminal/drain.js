/** Takes all the text that a stream has buffered. On Node 26, one `read()` gives only the first chunk. */
export function drain(stream) {
  let text = '';
  for (let chunk = stream.read(); chunk !== null; chunk = stream.read()) text += chunk;
  return text;
}
