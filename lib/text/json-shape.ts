// Checks that what came out of a JSON file has the parts that its reader needs.
import type * as Valibot from 'valibot';
import { load } from './packages.js';

/** The valibot module, from which a schema is built. */
export type Schemas = typeof Valibot;

/** The first part of a value that doesn't fit its schema. */
export interface Misfit {
  /** Such as `.cases[2].id`. Empty if it is the value as a whole. */
  readonly path: string;
  /** Valibot's account: what was expected, what was there, and the schema's own message if it has one. */
  readonly issue: Valibot.BaseIssue<unknown>;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/**
 * Makes a function that finds a value's first misfit, if it has one. Valibot is loaded, and `define` is called, only
 * when the first value is checked.
 *
 * @example
 * const findMisfit = shapeChecker((v) => v.object({ names: v.array(v.string()) }));
 * findMisfit({ names: ['Ada', 7] })?.path; // '.names[1]'
 */
export function shapeChecker(define: (v: Schemas) => Valibot.GenericSchema): (value: unknown) => Misfit | undefined {
  let schema: Valibot.GenericSchema | undefined;
  return (value) => {
    const v = load('valibot');
    schema ??= define(v);
    const issue = v.safeParse(schema, value, { abortEarly: true }).issues?.[0];
    if (issue === undefined) return undefined;
    const steps = issue.path?.map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
    return { path: steps?.join('') ?? '', issue };
  };
}
