// The rewriter's rules that make accesses to elements visible. `a[i]` becomes `watched(a)[i]`, where `watched` returns
// its argument unless that is a typed array on shared memory. The engine still performs the access itself, so the order
// of evaluation, strictness and every kind of assignment stay as they were.
import type { AnyNode, CallExpression, MemberExpression, ObjectPattern } from 'acorn';
import { HELPERS, type Insertions } from './insertions.js';
import { mayShortCircuit, nameOf, type Path, previousLink, userOf, withoutParentheses } from './syntax.js';

export function rewriteAccesses(path: Path, insertions: Insertions): void {
  const { node, parent } = path;
  switch (node.type) {
    case 'MemberExpression':
      if (!isElementAccess(path)) break;
      if (node.object.type === 'Super') rewriteSuper(path, insertions);
      else if (node.optional || !mayShortCircuit(node.object)) insertions.pass(node.object, 'watched');
      else {
        // `a?.b[i]` must skip `[i]` if `a` is missing, and yet throw if `b` is.
        insertions.pass(node.object, 'watched');
        insertions.wrap({ start: node.object.end, end: node.end }, '?.', '');
        interruptChain({ node: node.object, parent: path }, insertions);
      }
      break;
    case 'SpreadElement':
      if (parent?.node.type === 'ObjectExpression') insertions.pass(node.argument, 'watched');
      break;
    case 'VariableDeclarator':
      if (node.init && node.id.type === 'ObjectPattern' && mayReadElements(node.id)) {
        insertions.pass(node.init, 'watched');
      }
      break;
    case 'ObjectPattern':
      if (parent?.node.type !== 'VariableDeclarator' || !parent.node.init) rewritePattern(node, insertions);
      break;
    case 'CallExpression':
      rewriteIndirectCall(node, insertions);
      break;
  }
}

/** Elements are numbers, so what is called is no element. Nor can an element be deleted. */
function isElementAccess(path: Path): boolean {
  const { node } = path;
  if (node.type !== 'MemberExpression' || !mayBeIndex(node.property, node.computed)) return false;
  const user = userOf(path);
  if (user?.type === 'CallExpression') return node.start >= user.callee.end;
  if (user?.type === 'TaggedTemplateExpression') return false;
  return !(user?.type === 'UnaryExpression' && user.operator === 'delete');
}

/** `super[i]` reads from a prototype, which has no elements, but `super[i] = x` writes an element of `this`. */
function rewriteSuper(path: Path, insertions: Insertions): void {
  const user = userOf(path);
  if (user?.type !== 'AssignmentExpression' || withoutParentheses(user.left) !== path.node) return;
  insertions.pass((path.node as MemberExpression).property, 'superKey', 'this');
}

function mayBeIndex(key: AnyNode, computed: boolean): boolean {
  return key.type === 'Literal' ? /^\d+$/.test(String(key.value)) : computed;
}

/** Passes the first part of an optional chain through `resumeChain`, which needs to know if the last `?.` skipped. */
function interruptChain(part: Path, insertions: Insertions): void {
  insertions.pass(part.node, 'resumeChain');
  let link = part;
  // An element access further in is given a `?.` of its own.
  while (!(link.node as MemberExpression).optional && !isElementAccess(link)) {
    link = { node: previousLink(link.node) as AnyNode, parent: link };
  }
  const tested = previousLink(link.node) as AnyNode;
  const inner = withoutParentheses(tested);
  const method = inner.type === 'ChainExpression' ? inner.expression : inner;
  if (link.node.type !== 'CallExpression' || method.type !== 'MemberExpression') {
    insertions.pass(tested, 'optional');
  } else if (method.object.type === 'Super') {
    insertions.pass(method, 'optionalMethod', 'this');
  } else {
    // `a.f?.()` becomes `optionalMethod(hold(a), held.f)?.()`, which keeps `this`.
    const held = `${HELPERS}.held`;
    const isInterrupted = !method.optional && mayShortCircuit(method.object);
    insertions.pass(method, 'optionalMethod');
    insertions.wrap(
      method.object,
      `${HELPERS}.hold(`,
      isInterrupted ? `),${held}===void 0?void 0:${held}` : `),${held}`,
    );
    if (isInterrupted) interruptChain({ node: method.object, parent: { node: method, parent: link } }, insertions);
  }
}

function mayReadElements({ properties }: ObjectPattern): boolean {
  return properties.some((part) => part.type === 'RestElement' || mayBeIndex(part.key, part.computed));
}

/**
 * For a pattern whose source is no expression that could be wrapped, as in a parameter. An extra property, which binds
 * nothing, runs a getter that only typed arrays have, and so tells the helpers what is being destructured.
 */
function rewritePattern(pattern: ObjectPattern, insertions: Insertions): void {
  for (const part of pattern.properties) {
    if (part.type === 'RestElement') insertions.wrap(part, `[${HELPERS}.READ_ALL]:{}=0,`, '');
    else if (mayBeIndex(part.key, part.computed)) {
      insertions.wrap(part, `[${HELPERS}.NOTE_SOURCE]:{}=0,`, '');
      if (!part.computed) insertions.wrap(part.key, '[', ']');
      insertions.pass(part.key, 'patternKey', `${HELPERS}.takeSource()`);
    }
  }
}

/** `f.call(view)`, where `f` may be a method of `Array`, and `f.apply(that, view)`. */
function rewriteIndirectCall({ callee, arguments: given }: CallExpression, insertions: Insertions): void {
  if (callee.type !== 'MemberExpression' || callee.object.type === 'Super' || given.length === 0) return;
  const name = nameOf(callee);
  if (name !== 'call' && name !== 'apply' && name !== 'bind') return;
  if (!callee.optional && mayShortCircuit(callee.object)) return;
  insertions.pass(callee.object, 'callable');
  if (name !== 'apply') return;
  const all = { start: (given[0] as AnyNode).start, end: (given.at(-1) as AnyNode).end };
  insertions.wrap(all, `...${HELPERS}.applying(${HELPERS}.held,`, ')');
}
