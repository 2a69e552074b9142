// Rewrites JavaScript so that it reports to the explorer. The result calls `helpers.ts`.
import { createRequire } from 'node:module';
import type { AnyNode, Options, Program } from 'acorn';
import { locate } from '../../../errors.js';
import { rewriteAccesses } from './access-rules.js';
import { ChangeRules } from './change-rules.js';
import { HELPERS, Insertions, originalText } from './insertions.js';
import { nameOf, type Path, withoutParentheses } from './syntax.js';

/** `unknown` is a file that Node has yet to tell for CommonJS or an ES module. `script` includes the code of `eval`. */
export type SourceKind = 'module' | 'unknown' | 'script';

const GRAMMARS: Record<SourceKind, Partial<Options>[]> = {
  module: [{ sourceType: 'module' }],
  unknown: [{ sourceType: 'commonjs' }, { sourceType: 'module' }],
  // Code for a direct `eval` may use whatever the function around it may. The engine rejects what it may not.
  script: [{ sourceType: 'commonjs', allowSuperOutsideMethod: true, checkPrivateFields: false }],
};

/** What may end with no semicolon. */
const STATEMENT = /^((Expression|Return|Throw)Statement|(Variable|ExportDefault)Declaration|PropertyDefinition)$/;
const ASSERT_MODULE = /^(node:)?assert(\/strict)?$/;

const require = createRequire(import.meta.url);

/** Throws a `SyntaxError` that names `file` and the line if the source can't be parsed. Rewriting twice does no harm. */
export function rewrite(text: string, kind: SourceKind, file: string): string {
  const source = originalText(text);
  const insertions = new Insertions();
  const changeRules = new ChangeRules(insertions);
  const assertNames = new Set<string>();
  // A stack of our own, since a long chain of `+` is deeper than the engine's.
  const pending: Path[] = [{ node: parse(source, kind, file), parent: undefined }];
  for (let path = pending.pop(); path; path = pending.pop()) {
    keepGrammar(path, source, insertions);
    keepAssertMessage(path.node, source, assertNames, insertions);
    rewriteLoading(path.node, insertions);
    changeRules.rewrite(path);
    rewriteAccesses(path, insertions);
    pushChildren(path, pending);
  }
  return insertions.applyTo(source);
}

/** The last child first, so that they are visited in order. No rule starts from a name or a literal. */
function pushChildren(parent: Path, pending: Path[]): void {
  const push = (node: AnyNode | null): void => {
    if (node?.type && node.type !== 'Identifier' && node.type !== 'Literal') pending.push({ node, parent });
  };
  const values = Object.values(parent.node);
  for (let at = values.length - 1; at >= 0; at--) {
    const value = values[at];
    if (Array.isArray(value)) value.toReversed().forEach(push);
    else if (typeof value === 'object') push(value);
  }
}

function parse(source: string, kind: SourceKind, file: string): Program {
  const acorn = require('acorn') as typeof import('acorn');
  let furthest: { message: string; pos: number; loc?: { line: number } } | undefined;
  for (const grammar of GRAMMARS[kind]) {
    try {
      return acorn.parse(source, { ecmaVersion: 'latest', preserveParens: true, ...grammar });
    } catch (thrown) {
      const error = thrown as NonNullable<typeof furthest>;
      if (!furthest || error.pos > furthest.pos) furthest = error;
    }
  }
  throw new SyntaxError(
    locate({ file, line: furthest?.loc?.line }, `${furthest?.message.replace(/ \(\d+:\d+\)$/, '')}`),
  );
}

/** Keeps an inserted call from joining what stands next to it: a `(` on the next line, or a `new` before it. */
function keepGrammar({ node, parent }: Path, source: string, insertions: Insertions): void {
  if (node.type === 'NewExpression') {
    insertions.wrap(node.callee, '(', ')', () => insertions.hasEdgeAt(node.callee.start));
  } else if (STATEMENT.test(node.type) && source[node.end - 1] !== ';') {
    const isLoopHead = parent?.node.type.startsWith('For') && (parent.node as { body?: unknown }).body !== node;
    if (!isLoopHead) insertions.wrap(node, '', ';', () => insertions.hasEdgeAt(node.end));
  }
}

/** `assert.ok(x)` quotes its own call when it fails, which must be the call as it was written. */
function keepAssertMessage(node: AnyNode, source: string, names: Set<string>, insertions: Insertions): void {
  if (node.type === 'ImportDeclaration' && ASSERT_MODULE.test(String(node.source.value))) {
    for (const part of node.specifiers) {
      const imported = part.type === 'ImportSpecifier' ? nameOf(part.imported) : 'default';
      if (imported === 'default' || imported === 'ok' || imported === 'strict') names.add(part.local.name);
    }
  } else if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier') {
    const [module] = node.init?.type === 'CallExpression' ? node.init.arguments : [];
    if (module?.type === 'Literal' && ASSERT_MODULE.test(String(module.value))) names.add(node.id.name);
  } else if (node.type === 'CallExpression' && node.arguments.length === 1) {
    const { callee, arguments: given } = node;
    const named = callee.type === 'MemberExpression' && nameOf(callee) === 'ok' ? callee.object : callee;
    const [condition] = given as [AnyNode];
    if (named.type !== 'Identifier' || !names.has(named.name) || condition.type === 'SpreadElement') return;
    const message = `The expression evaluated to a falsy value:\n\n  ${source.slice(node.start, node.end)}\n`;
    // Through `encodeURI`, since JSON leaves two of JavaScript's line breaks as they are.
    const quoted = `"${encodeURI(Buffer.from(message).toString())}"`;
    const range = { start: condition.start, end: node.end - 1 };
    insertions.wrap(range, `...${HELPERS}.asserting(${named.name},${quoted},`, ')');
  }
}

/** The ways in which more code arrives. */
function rewriteLoading(node: AnyNode, insertions: Insertions): void {
  if (node.type === 'ImportExpression') {
    insertions.pass(node.source, 'importing');
  } else if (node.type === 'CallExpression' && !node.optional) {
    const callee = withoutParentheses(node.callee);
    const [code] = node.arguments;
    if (callee.type !== 'Identifier' || callee.name !== 'eval' || !code || code.type === 'SpreadElement') return;
    insertions.pass(node, 'second', `${HELPERS}.allowDirectEval()`);
    insertions.pass(code, 'evaluating');
  } else if ('source' in node && node.source && /^(node:)?\w+(\/\w+)?$/.test(String(node.source.value))) {
    insertions.wrap(node, '', `;${HELPERS}.imported("${node.source.value}");`);
  }
}
