// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that cannot move a terminal's cursor, colour it or reorder a line. Tabs and line feeds stay. */
export const printable = (text: string): string => text.replaceAll("\r\n", "\n").replace(CONTROLS, "\ufffd");
