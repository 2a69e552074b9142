/** The compiled form of fast-path.wat, which the build writes. */
declare const bytes: Uint8Array;
export default bytes;
