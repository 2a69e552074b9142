import { invalidModule, loadModule } from '../../threads/index.js';
import { type Answer, findFault } from './build-scenario.js';
import type { AnyChecks } from './checks/checks.js';
import { provideThisCopy } from './this-copy.js';

/** Imports a student's file in a worker of the explorer. Whatever is installed beside it, it gets this chestlock. */
export async function loadAnswer(checks: AnyChecks, href: string): Promise<Answer> {
  await provideThisCopy(href);
  const answer = await loadModule('exercise', href);
  const fault = findFault(checks, answer);
  if (fault !== undefined) throw invalidModule('exercise', href, fault);
  return answer;
}
