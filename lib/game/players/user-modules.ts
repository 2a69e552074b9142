// Users' modules that every thread of a game loads for itself.
import { InputError } from '../../errors.js';
import type { LockDefinition } from '../../sync/index.js';
import { checkLockDefinition } from '../../sync/internal.js';
import { invalidModule, loadDefaultExport } from '../../threads/index.js';
import { BUILT_IN_BOOK, RuleBook } from '../world/rules/rule-book.js';

/** The built-in rules, with those of the module at `href` if there is one. */
export async function loadRules(href: string | undefined): Promise<RuleBook> {
  if (href === undefined) return BUILT_IN_BOOK;
  const rules = await loadDefaultExport('rules', href);
  try {
    return new RuleBook(rules);
  } catch (error) {
    throw error instanceof InputError ? invalidModule('rules', href, error.message) : error;
  }
}

/** A user's own lock. */
export async function loadLock(href: string): Promise<LockDefinition> {
  const definition = await loadDefaultExport('lock', href);
  const fault = checkLockDefinition(definition);
  if (fault !== undefined) throw invalidModule('lock', href, fault);
  return definition as LockDefinition;
}
