/** The waves of the logo, as an SVG path in a square of 28. */
export const LOGO_PATH = "M6 11q4-5 8 0t8 0M6 18q4-5 8 0t8 0";
