// A sweep's figures as its tables, sentences and page write them. The page's bundle includes this file.

/** To three significant digits, or to the unit if it has more, with its thousands marked. */
export function amount(value: number): string {
  return value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

/** Of a share from 0 to 1. */
export function wholePercent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}

/** A value that the user gave, in full. */
export function given(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 15 });
}
