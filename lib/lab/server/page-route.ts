import { renderPage } from '../../report/internal.js';
import bundle from '../page/main.tsx?page';
import type { PageData } from '../protocol.js';
import { type Route, send } from './local-server.js';

/** Serves the lab's one page, which has its script and its style in it. */
export function pageRoute(data: PageData): Route {
  const html = renderPage({ title: 'The chestlock lab', bundle, data, isServed: true });
  return (_, response) => send(response, 'text/html', html);
}
