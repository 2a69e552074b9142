// Long lists as the page embeds them: an array for each field, so that no field's name is repeated.

export type Columns<Row> = { readonly [Field in keyof Row]: readonly Row[Field][] };

export function toColumns<Row>(rows: readonly Row[], fields: readonly (keyof Row)[]): Columns<Row> {
  return Object.fromEntries(fields.map((field) => [field, rows.map((row) => row[field])])) as unknown as Columns<Row>;
}

export function toRows<Row>(columns: Columns<Row>): Row[] {
  const entries = Object.entries<readonly unknown[]>(columns);
  return (entries[0]?.[1] ?? []).map(
    (_, at) => Object.fromEntries(entries.map(([field, values]) => [field, values[at]])) as Row,
  );
}
