/** Undefined for text that is not JSON. A syntax error's message would quote the text, which may hold a key. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
