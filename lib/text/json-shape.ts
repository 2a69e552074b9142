// Checks that what came out of a JSON file has the parts that its reader needs.

/** A test of a value, a list of one shape, or an object's fields. Only the fields that are read are listed. */
export type Shape = ((value: unknown) => boolean) | readonly [Shape] | { readonly [field: string]: Shape };

export const text = (value: unknown): boolean => typeof value === 'string';
export const number = Number.isFinite;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** The path to the first part of `value` that doesn't fit, if there is one: `.cases[2].id`. */
export function findMisfit(value: unknown, shape: Shape): string | undefined {
  if (typeof shape === 'function') return shape(value) ? undefined : '';
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return '';
    const index = value.findIndex((entry) => findMisfit(entry, shape[0]) !== undefined);
    return index < 0 ? undefined : `[${index}]${findMisfit(value[index], shape[0])}`;
  }
  if (!isObject(value)) return '';
  for (const field in shape) {
    const path = findMisfit(value[field], (shape as Record<string, Shape>)[field] as Shape);
    if (path !== undefined) return `.${field}${path}`;
  }
  return undefined;
}
