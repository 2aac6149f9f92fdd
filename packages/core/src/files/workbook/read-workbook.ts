// The one reader of .xlsx files. Its work is linear in what it unpacks and what it gives, and both have limits.
import { messageOf, Refusal, refuse } from "../../diagnostics/diagnostic.ts";
import { type Archive, openArchive, relationsOf } from "./archive.ts";
import { numberWriter, readPatterns } from "./number-text.ts";
import { isCellText, rowVisitor, type Shared, type SheetRow, unescaped } from "./sheet-rows.ts";

export const MAX_WORKBOOK_MEGABYTES = 64;
const MAX = { cells: 20_000_000, chars: 2 ** 28 };
const SAVE_AS = 'open it in a spreadsheet, and save it as "Excel Workbook (.xlsx)"';
/** The container of an .xls file, and of an .xlsx file that has a password. */
const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");

export interface Sheet {
  name: string;
  hidden: boolean;
  /** The rows that hold something, parsed as they are asked for. Throws a Refusal if the sheet is damaged. */
  rows(): AsyncGenerator<SheetRow>;
}

/** Returns a workbook's sheets in order, or throws a Refusal that calls the file `name`. */
export async function readWorkbook(bytes: Buffer, name: string): Promise<Sheet[]> {
  refuseOtherFormats(bytes, name);
  try {
    return await sheetsOf(await openArchive(bytes, name), name);
  } catch (error) {
    return refuseDamaged(name, error);
  }
}

function refuseOtherFormats(bytes: Buffer, name: string): void {
  if (!bytes.length) refuse(`cannot read ${name}: it is empty`);
  if (bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    if (bytes.includes("EncryptedPackage", 0, "utf16le"))
      refuse(`cannot read ${name}: it is encrypted`, "save a copy with no password");
    refuse(`cannot read ${name}: it is in an older Office format, such as .xls`, SAVE_AS);
  }
  if (bytes.toString("latin1", 0, 2) !== "PK")
    refuse(`cannot read ${name}: it is not an Excel workbook`, "give it the ending of its real format, such as .csv");
}

function refuseDamaged(name: string, error: unknown): never {
  if (error instanceof Refusal) throw error;
  return refuse(`cannot read ${name}: it is damaged (${messageOf(error).slice(0, 200)})`, SAVE_AS);
}

const isSet = (flag?: string): boolean => flag === "1" || flag === "true";

async function sheetsOf(archive: Archive, name: string): Promise<Sheet[]> {
  const book = "xl/workbook.xml";
  if (!archive.has(book)) refuse(`cannot read ${name}: it is a zip archive, but not an Excel workbook`, SAVE_AS);
  const relations = await relationsOf(archive, book);
  const listed: { name: string; hidden: boolean; part: string }[] = [];
  let from1904 = false;
  let uncalculated = false;
  await archive.visit(book, {
    open(tag, attributes, parent) {
      if (tag === "workbookPr" && parent === "workbook") from1904 = isSet(attributes.date1904);
      if (tag === "calcPr" && parent === "workbook") uncalculated = isSet(attributes.fullCalcOnLoad);
      if (parent !== "sheets") return;
      const [, id = ""] = Object.entries(attributes).find(([key]) => key.endsWith(":id")) ?? [];
      const { name = "", state = "visible" } = attributes;
      const target = relations.get(id);
      if (target?.kind === "worksheet") listed.push({ name, hidden: state !== "visible", part: target.part });
    },
  });

  const partOf = (wanted: string) => [...relations.values()].find(({ kind }) => kind === wanted)?.part;
  const shared = { ...(await readShared(archive, partOf("sharedStrings"), partOf("styles"), from1904)), uncalculated };
  const count = contentCounter(name);

  async function* rowsOf(part: string): AsyncGenerator<SheetRow> {
    const rows: SheetRow[] = [];
    const visitor = rowVisitor(shared, (row) => {
      count(row);
      rows.push(row);
    });
    try {
      for await (const _ of archive.pieces(part, visitor)) yield* rows.splice(0);
    } catch (error) {
      refuseDamaged(name, error);
    }
  }
  return listed.map(({ part, ...sheet }) => ({ ...sheet, rows: () => rowsOf(part) }));
}

async function readShared(
  archive: Archive,
  stringsPart: string | undefined,
  stylesPart: string | undefined,
  from1904: boolean,
): Promise<Omit<Shared, "uncalculated">> {
  const strings: string[] = [];
  let current = "";
  if (stringsPart && archive.has(stringsPart)) {
    await archive.visit(stringsPart, {
      text(text, tag, parent) {
        if (isCellText(tag, parent)) current += text;
      },
      close(tag) {
        if (tag !== "si") return;
        strings.push(unescaped(current));
        current = "";
      },
    });
  }
  const patterns = stylesPart ? await readPatterns(archive, stylesPart) : [];
  const writers: ReturnType<Shared["writerFor"]>[] = [];
  return { strings, writerFor: (style) => (writers[style] ??= numberWriter(patterns[style], from1904)) };
}

/** A small file can stand for a vast table, by repeating one long text or by leaving wide gaps between its cells. */
function contentCounter(name: string): (row: SheetRow) => void {
  let cells = 0;
  let chars = 0;
  return (row) => {
    cells += row.cells.length;
    for (const { text } of row.cells) chars += text.length;
    if (cells > MAX.cells || chars > MAX.chars)
      refuse(`cannot read ${name}: it holds more than 20,000,000 cells or 256 MB of text`, "split it");
  };
}
