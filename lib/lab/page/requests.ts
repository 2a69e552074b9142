// The page's requests. Their paths are relative, so each carries the token of the page's own address.
import type { SearchNews, SearchResult, StepRequest } from '../protocol.js';

export const NO_SERVER =
  'The server does not answer. If it has been ended, start it again and open the address that it prints.';

async function request(path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const options = body === undefined ? {} : { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(path, { ...options, signal }).catch(() => Promise.reject(new Error(NO_SERVER)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** A GET, or with a `body` a POST. */
export async function call<Reply>(path: string, body?: unknown): Promise<Reply> {
  return (await request(path, body)).json();
}

export async function search(
  body: Pick<StepRequest, 'subject' | 'variant'>,
  signal: AbortSignal,
  onProgress: (schedules: number) => void,
): Promise<SearchResult> {
  const response = await request('search', body, signal);
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ; ) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw new Error(NO_SERVER);
    const lines = (rest + value).split('\n');
    rest = lines.pop() as string;
    for (const news of lines.map((line): SearchNews => JSON.parse(line))) {
      if ('result' in news) return news.result;
      onProgress(news.schedules);
    }
  }
}

/** Listens to the server's events, until the returned function is called. The browser connects again by itself. */
export function listen<Events>(
  listeners: { readonly [Name in keyof Events]: (data: Events[Name]) => void },
  onConnection: (isConnected: boolean) => void,
): () => void {
  const source = new EventSource('events');
  for (const [name, listener] of Object.entries<(data: never) => void>(listeners)) {
    source.addEventListener(name, ({ data }) => listener(JSON.parse(data) as never));
  }
  source.addEventListener('open', () => onConnection(true));
  source.addEventListener('error', () => onConnection(false));
  return () => source.close();
}
