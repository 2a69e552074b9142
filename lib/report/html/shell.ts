// The HTML around a page's script. The script builds everything that the reader sees from the embedded data.
import { createHash } from 'node:crypto';

/** A page's browser code, as an import that ends in `?page` gives it. */
export interface PageBundle {
  readonly script: string;
  readonly style: string;
}

/** What makes one page. */
export interface Page {
  readonly title: string;
  readonly bundle: PageBundle;
  /** Anything fit for JSON. The script gets it from `readData()`. */
  readonly data: unknown;
  /** Whether it comes from a server, to which it may then make requests. */
  readonly isServed?: boolean;
}

function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

/** Only `<` can end a script element or change how it is parsed, and in JSON it occurs only inside strings. */
function embed(data: unknown): string {
  return JSON.stringify(data).replaceAll('<', '\\u003c');
}

function allow(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

/** One self-contained page. Its policy forbids every request to others, and every script and style but its own. */
export function renderPage({ title, bundle: { script, style }, data, isServed }: Page): string {
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    // The empty icon below keeps browsers from asking for one.
    'img-src data:',
    ...(isServed ? ["connect-src 'self'"] : []),
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${escapeText(title)}</title>
<style>${style}</style>
</head>
<body>
<main>
<h1>${escapeText(title)}</h1>
<noscript>This page needs JavaScript.${isServed ? '' : ' It makes no requests.'}</noscript>
</main>
<script type="application/json" id="data">${embed(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}
