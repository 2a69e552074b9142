import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { isLibraryCode, packageFile } from '../../package-files.js';
import { installHooks, installHooksFrom } from '../../threads/index.js';

const HOOKS = packageFile('dist/lib/lab/exercises/this-copy-hooks.js');

function findsThisCopy(href: string): boolean {
  try {
    return isLibraryCode(pathToFileURL(createRequire(href).resolve('chestlock')).href);
  } catch {
    return false;
  }
}

/** For a worker of the explorer: whatever is installed beside a student's file, it will get this chestlock. */
export async function provideThisCopy(href: string): Promise<void> {
  if (findsThisCopy(href)) return;
  // On an older Node the explorer does without hooks until there are others, whose modules it could not see.
  await installHooks();
  await installHooksFrom(HOOKS);
}
