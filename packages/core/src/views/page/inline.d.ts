/** A browser script or style sheet, bundled into text by scripts/inline-browser-code.mjs. */
declare module "inline:*" {
  const text: string;
  export default text;
}
