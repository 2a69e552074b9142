// The imports that the plugins in scripts/build/ answer.

declare module '*.wat' {
  /** The compiled WebAssembly. */
  const bytes: Uint8Array;
  export default bytes;
}

declare module '*?page' {
  /** A page's browser code, bundled. */
  const bundle: { readonly script: string; readonly style: string };
  export default bundle;
}
