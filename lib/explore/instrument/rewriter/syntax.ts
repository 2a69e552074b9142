// Questions about acorn's syntax tree that several rules of the rewriter ask.
import type { AnyNode } from 'acorn';

/** A node, with the way back to the root. */
export interface Path {
  readonly node: AnyNode;
  readonly parent: Path | undefined;
}

export function withoutParentheses(node: AnyNode): AnyNode {
  return node.type === 'ParenthesizedExpression' ? withoutParentheses(node.expression) : node;
}

/** The node that uses an expression's value, looking through parentheses and the end of an optional chain. */
export function userOf({ parent }: Path): AnyNode | undefined {
  const type = parent?.node.type;
  return type === 'ParenthesizedExpression' || type === 'ChainExpression' ? userOf(parent as Path) : parent?.node;
}

/** What a link of a chain such as `a.b().c` is applied to. */
export function previousLink(node: AnyNode): AnyNode | undefined {
  if (node.type === 'MemberExpression') return node.object;
  return node.type === 'CallExpression' ? node.callee : undefined;
}

/** Whether a `?.` in this chain may skip the links that follow it. */
export function mayShortCircuit(node: AnyNode | undefined): boolean {
  return node !== undefined && (('optional' in node && node.optional) || mayShortCircuit(previousLink(node)));
}

export function isFunction(node: AnyNode): node is Extract<AnyNode, { params: unknown }> {
  return 'params' in node;
}

/** The name in `f`, `a.f`, `a.#f` or `a['f']`. */
export function nameOf(node: AnyNode): string | undefined {
  if (node.type === 'Identifier' || node.type === 'PrivateIdentifier') return node.name;
  if (node.type === 'Literal') return String(node.value);
  if (node.type !== 'MemberExpression') return undefined;
  return !node.computed || node.property.type === 'Literal' ? nameOf(node.property) : undefined;
}

/** The variables that a pattern declares. */
export function declaredNames(pattern: AnyNode | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => declaredNames(part.type === 'Property' ? part.value : part));
    case 'ArrayPattern':
      return pattern.elements.flatMap(declaredNames);
    case 'AssignmentPattern':
      return declaredNames(pattern.left);
    case 'RestElement':
      return declaredNames(pattern.argument);
    default:
      return [];
  }
}
