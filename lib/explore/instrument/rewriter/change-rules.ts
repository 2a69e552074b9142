// The rewriter's rules that raise `observation.changes` wherever code may change state of its own. A loop that raises
// it is not a pure spin loop, since its next turn may differ although shared memory has not. In doubt, it is raised.
import type { AnyNode, AssignmentExpression, CallExpression, VariableDeclarator } from 'acorn';
import { HELPERS, type Insertions } from './insertions.js';
import { declaredNames, isFunction, mayShortCircuit, nameOf, type Path, withoutParentheses } from './syntax.js';

/** Methods of built-in objects that change the object or an argument. Those of rewritten code speak for themselves. */
const MUTATOR =
  /^(push|pop|shift|unshift|splice|sort|reverse|fill|copy|copyWithin|next|return|throw|add|append|delete|clear|exec|test|assign|update|read|encodeInto|getOrInsert\w*|(define|delete)Propert\w+|(set|write|swap)([A-Z\d]\w*)?)$/;
/** Methods of built-in collections that loop, with a callback for a body. */
const LOOPING = /^(forEach|map|flatMap|filter|some|every|find(Last)?(Index)?|reduce(Right)?|sort|toSorted|from)$/;
const ATOMIC_WRITE = /^(add|sub|and|or|xor|store|exchange|compareExchange)$/;
const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;
const SCOPE = /^(Program|StaticBlock|CatchClause|(Block|Switch|For|ForIn|ForOf)Statement)$/;

export class ChangeRules {
  readonly #insertions: Insertions;
  /** The variables that each scope has declared so far. */
  readonly #declared = new Map<AnyNode, Set<string>>();
  /** The names that each named function calls, itself or in the functions inside it. */
  readonly #calls = new Map<string, Set<string>>();
  readonly #reachable = new Map<string, Set<string>>();

  constructor(insertions: Insertions) {
    this.#insertions = insertions;
  }

  rewrite(path: Path): void {
    const { node } = path;
    if (isFunction(node)) this.#declared.set(node, new Set(node.params.flatMap(declaredNames)));
    switch (node.type) {
      case 'UpdateExpression':
      case 'YieldExpression':
        this.#insertions.pass(node, 'changed');
        break;
      case 'UnaryExpression':
        if (node.operator === 'delete') this.#insertions.pass(node, 'changed');
        break;
      case 'ForInStatement':
      case 'ForOfStatement':
        this.#insertions.wrap(node.body, `{${HELPERS}.changed();`, '}');
        break;
      case 'AssignmentExpression':
        this.#rewriteAssignment(node, path);
        break;
      case 'VariableDeclarator':
        this.#rewriteDeclarator(node, path);
        break;
      case 'CallExpression':
        this.#rewriteCall(node, path);
        break;
    }
  }

  #rewriteAssignment(node: AssignmentExpression, path: Path): void {
    const target = withoutParentheses(node.left);
    const isPlain = ['=', '||=', '&&=', '??='].includes(node.operator);
    if (isPlain && target.type === 'Identifier' && this.#isSafeToRead(target.name, path)) {
      this.#insertions.pass(node, 'assigned', target.name);
    } else {
      this.#insertions.pass(node, isPlain && target.type === 'MemberExpression' ? 'stored' : 'changed');
    }
  }

  /** Any other name may be undeclared, or stand for a getter. */
  #isSafeToRead(name: string, path: Path | undefined): boolean {
    if (path === undefined || path.node.type === 'WithStatement') return false;
    return this.#declared.get(path.node)?.has(name) || this.#isSafeToRead(name, path.parent);
  }

  #rewriteDeclarator(node: VariableDeclarator, path: Path): void {
    const declaration = path.parent?.node;
    const isVar = declaration?.type === 'VariableDeclaration' && declaration.kind === 'var';
    const holdsVars = (scope: AnyNode): boolean => isFunction(scope) || /^(Program|StaticBlock)$/.test(scope.type);
    let isInLoop = false;
    let scope = path;
    while (!holdsVars(scope.node) && (isVar || !SCOPE.test(scope.node.type))) {
      isInLoop ||= LOOP.test(scope.node.type);
      scope = scope.parent as Path;
    }
    const names = this.#declared.get(scope.node) ?? new Set();
    this.#declared.set(scope.node, names);
    for (const name of declaredNames(node.id)) names.add(name);
    // A `var` outlives the turn of a loop, so its initializer is an assignment.
    if (!isVar || !isInLoop || !node.init) return;
    const takesName = /Function|Class/.test(withoutParentheses(node.init).type);
    if (node.id.type === 'Identifier' && !takesName) this.#insertions.pass(node.init, 'assigned', node.id.name);
    else this.#insertions.wrap(node, '', `,{}=${HELPERS}.changed(0)`);
  }

  #rewriteCall(call: CallExpression, path: Path): void {
    let callee = withoutParentheses(call.callee);
    const isIndirect = callee.type === 'MemberExpression' && /^(call|apply)$/.test(nameOf(callee) ?? '');
    if (isIndirect && callee.type === 'MemberExpression') callee = withoutParentheses(callee.object);
    const name = nameOf(callee);
    if (callee.type !== 'MemberExpression') {
      if (name !== undefined && name !== 'eval') this.#raiseIfRecursive(call, name, path);
      return;
    }
    const { object } = callee;
    const [first] = call.arguments;
    if (nameOf(object) === 'Atomics') {
      const writes = ATOMIC_WRITE.test(name ?? 'store') && !isIndirect;
      if (writes && first && first.type !== 'SpreadElement') this.#insertions.pass(first, 'mutated');
      return;
    }
    // Node finds the exports of CommonJS by the exact form of this call.
    if (name === 'defineProperty' && first && nameOf(first) === 'exports') return;
    if (name === undefined || MUTATOR.test(name)) {
      const isKnown = object.type === 'Identifier' && name !== 'copy' && this.#isSafeToRead(object.name, path);
      this.#raiseBefore(call, isKnown ? object.name : '');
    } else if (object.type === 'ThisExpression' || call.arguments.some(({ type }) => type !== 'Literal')) {
      // Without the test, `tryLock() { return this.inner.tryLock(); }` would count as recursive.
      this.#raiseIfRecursive(call, name, path);
    }
    if (name !== undefined && LOOPING.test(name) && !isIndirect) this.#raiseInCallback(call, object, name);
  }

  /** Adds an empty spread to the arguments, which is evaluated last before the call and leaves `this` alone. */
  #raiseBefore(call: CallExpression, receiver: string, isNeeded?: () => boolean): void {
    const spread = `...${HELPERS}.mutating(${receiver})`;
    const last = call.arguments.at(-1);
    if (last) this.#insertions.wrap({ start: call.callee.end, end: last.end }, '', `,${spread}`, isNeeded);
    else this.#insertions.wrap({ start: call.end - 1, end: call.end - 1 }, spread, '', isNeeded);
  }

  #raiseInCallback(call: CallExpression, receiver: AnyNode, name: string): void {
    const callback = call.arguments[name === 'from' ? 1 : 0];
    if (!callback || callback.type === 'SpreadElement' || callback.type === 'Literal') return;
    // A function that is written in place has no identity to keep, so any receiver may be given a wrapped one.
    if (isFunction(callback)) this.#insertions.pass(callback, 'loopBody', '[]');
    else if (receiver.type === 'Identifier') this.#insertions.pass(callback, 'loopBody', receiver.name);
    else if (receiver.type !== 'Super' && !mayShortCircuit(call)) {
      this.#insertions.pass(receiver, 'hold');
      this.#insertions.pass(callback, 'loopBody', `${HELPERS}.held`);
    }
  }

  /** Recursion counts in its arguments. It is found by name, among the functions of one module. */
  #raiseIfRecursive(call: CallExpression, callee: string, path: Path): void {
    const callers = enclosingNames(path);
    if (callers.length === 0) return;
    for (const caller of callers) this.#calls.set(caller, (this.#calls.get(caller) ?? new Set<string>()).add(callee));
    this.#raiseBefore(call, '', () => callers.some((caller) => this.#reachableFrom(callee).has(caller)));
  }

  #reachableFrom(name: string): Set<string> {
    let reached = this.#reachable.get(name);
    if (reached) return reached;
    reached = new Set([name]);
    for (const caller of reached) for (const callee of this.#calls.get(caller) ?? []) reached.add(callee);
    this.#reachable.set(name, reached);
    return reached;
  }
}

/** The names by which the functions around a node can be called. */
function enclosingNames(path: Path): string[] {
  const names: (string | undefined)[] = [];
  for (let { node, parent } = path; parent; { node, parent } = parent) {
    if (!isFunction(node)) continue;
    const owner = parent.node;
    names.push(node.id?.name);
    if (owner.type === 'VariableDeclarator') names.push(nameOf(owner.id));
    else if (owner.type === 'AssignmentExpression') names.push(nameOf(owner.left));
    else if ('key' in owner) names.push(nameOf(owner.key));
  }
  return names.filter((name) => name !== undefined);
}
