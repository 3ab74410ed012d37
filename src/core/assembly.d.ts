/** An AssemblyScript file, compiled by scripts/build/assembly-script.ts. */
declare module '*.as.ts?wasm' {
  const binary: Uint8Array<ArrayBuffer>;
  export default binary;
}
