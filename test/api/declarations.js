// Reads what the package's entry points declare, from the built .d.ts files.
import { readFileSync } from 'node:fs';
import { parseAst } from 'rolldown/parseAst';

const ROOT = new URL('../../', import.meta.url);
const DOC_COMMENT_AT_END = /\/\*\*(?:(?!\*\/).)*\*\/\s*$/s;
const modules = new Map();

/** A file's statements by the name that each declares, and where its imported and exported names come from. */
function moduleAt(url) {
  if (modules.has(url.href)) return modules.get(url.href);
  const text = readFileSync(url, 'utf8');
  const module = { url, text, declared: new Map(), links: new Map(), exported: [] };
  for (const statement of parseAst(text, { lang: 'dts' }).body) {
    if (statement.type === 'ExportAllDeclaration') throw new Error(`${url}: name each export instead of export *`);
    const isExport = statement.type === 'ExportNamedDeclaration';
    for (const { imported, exported, local } of statement.specifiers ?? []) {
      const [name, original] = isExport ? [exported.name, local.name] : [local.name, imported?.name];
      if (statement.source) module.links.set(name, [statement.source.value, original]);
      if (isExport) module.exported.push(name);
    }
    const node = statement.declaration ?? statement;
    for (const { id } of node.declarations ?? (node.id ? [node] : [])) {
      module.declared.set(id.name, [...(module.declared.get(id.name) ?? []), { statement, node }]);
      if (isExport) module.exported.push(id.name);
    }
  }
  return modules.set(url.href, module).get(url.href);
}

const linked = (module, path) => moduleAt(new URL(path.replace(/\.js$/, '.d.ts'), module.url));

/** Follows a name to its declaration. Gives nothing for a type parameter, or a name of JavaScript's or Node's. */
function find(module, name) {
  if (module.declared.has(name)) return { module, name, parts: module.declared.get(name) };
  const [path, original] = module.links.get(name) ?? [];
  return path?.startsWith('.') ? find(linked(module, path), original) : undefined;
}

/** The declarations that a piece of syntax names. */
function mentions(module, node) {
  if (typeof node !== 'object' || node === null) return [];
  const named = node.typeName ?? node.exprName ?? node.superClass ?? node.expression;
  const path = node.type === 'TSImportType' ? node.source.value : '';
  const found = path.startsWith('.')
    ? find(linked(module, path), node.qualifier.name)
    : named && find(module, (named.left ?? named).name);
  return [...(found ? [found] : []), ...Object.values(node).flatMap((child) => mentions(module, child))];
}

/** The code of each `@example` in the doc comment with which `text` ends. */
function examplesIn(text) {
  const [comment = ''] = DOC_COMMENT_AT_END.exec(text.slice(text.lastIndexOf('/**'))) ?? [];
  const tags = comment
    .replace(/\*\/\s*$/, '')
    .replace(/^ *\* ?/gm, '')
    .split(/^(?=@\w)/m);
  return tags.filter((tag) => tag.startsWith('@example')).map((tag) => tag.replace(/^@example|^```.*/gm, ''));
}

function describe({ module: { text, url }, name, parts }) {
  const hasComment = ({ start }) => DOC_COMMENT_AT_END.test(text.slice(text.lastIndexOf('/**', start), start));
  const [{ statement, node }] = parts;
  const options = name.endsWith('Options') ? (node.body?.body ?? []) : [];
  const undocumented = [
    ...(hasComment(statement) ? [] : [name]),
    ...options.filter((option) => !hasComment(option)).map(({ key }) => `${name}.${key.name}`),
  ];
  const file = url.href.slice(`${ROOT.href}dist/`.length).replace('.d.ts', '.ts');
  return {
    name,
    signature: parts
      .map((part) => text.slice(part.node.start, part.node.end))
      .join('\n')
      .replace(/^ *(\/\*\*.*?\*\/|#private;)\n/gms, '')
      .replace(/^declare |import\([^)]*\)\./gm, ''),
    examples: examplesIn(text.slice(0, statement.start)),
    undocumented: undocumented.map((each) => `${each} in ${file}`),
  };
}

/** Each entry point's names, and the types that those mention but no entry point exports. */
export function readDeclarations() {
  const { name, exports } = JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8'));
  const sorted = (list) => list.map(describe).sort((a, b) => (a.name + a.signature < b.name + b.signature ? -1 : 1));
  const entries = Object.entries(exports)
    .filter(([, target]) => target.types)
    .map(([path, { types }]) => {
      const module = moduleAt(new URL(types, ROOT));
      const found = module.exported.map((each) => {
        const declaration = find(module, each);
        if (declaration === undefined) throw new Error(`${types} exports ${each}, which is declared nowhere`);
        return declaration;
      });
      return { specifier: name + path.slice(1), found };
    });
  const reached = new Map(entries.flatMap(({ found }) => found).map((each) => [each.parts, each]));
  const exportedCount = reached.size;
  for (const { module, parts } of reached.values()) {
    for (const each of parts.flatMap(({ node }) => mentions(module, node))) reached.set(each.parts, each);
  }
  return {
    entries: entries.map(({ specifier, found }) => ({ specifier, names: sorted(found) })),
    unexported: sorted([...reached.values()].slice(exportedCount)),
  };
}
