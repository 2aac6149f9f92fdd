import { truncateSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { workbook } from "../support/workbook.ts";
import { batchProject, ONE_TASK } from "./support.ts";

const FANOUT = "fanout spec.yaml --items rows.xlsx --replies replies.yaml --wait";
const SPEC = {
  inputs: { ...ONE_TASK.inputs, n: { type: "number", default: 0 } },
  tasks: [{ id: "t", prompt: "{inputs.word} {inputs.n}" }],
};
const withRows = (bytes) =>
  batchProject({ spec: SPEC, files: { "rows.xlsx": bytes, "replies.yaml": { tasks: { t: ["ok"] } } } });
const sheet = (...rows) => workbook({ Data: rows });
const COMPOUND = Buffer.from("d0cf11e0a1b11ae1", "hex");

/** Changes a field of the sheet's entry, which is the first in the archive's directory. */
function withEntryField(offset, value) {
  const bytes = sheet(["word"], ["a"]);
  bytes.writeUInt32LE(value, bytes.indexOf("PK\x01\x02") + offset);
  return bytes;
}

test("cells arrive as the sheet shows them, and a number input gets the bare number", async () => {
  const cells = {
    word: ["a_x000D_\nb", "a\nb"],
    zip: [{ number: 501, format: "00000" }, "00501"],
    long: [{ raw: "<c><v>1.23456789012345E+17</v></c>" }, "123456789012345000"],
    longer: [{ raw: "<c><v>12345678901234567891</v></c>" }, "12345678901234567891"],
    noise: [0.1 + 0.2, "0.3"],
    local: [{ number: 46054, format: 14 }, "2026-02-01"],
    japanese: [{ number: 46054, format: 56 }, "2026-02-01"],
    chinese: [{ number: 0.5, format: 56 }, "12:00:00"],
    german: [{ number: 46054.5, format: "dd.mm.yyyy hh:mm" }, "01.02.2026 12:00"],
    price: [{ number: 1234.5, format: '"$"#,##0.00' }, "$1,234.50"],
    n: [{ number: 1234.5, format: '"$"#,##0.00' }, "1234.5"],
    gap: [null, ""],
    rich: [{ raw: '<c t="inlineStr"><is><r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></is></c>' }, "東京"],
    sum: [{ raw: "<c><f>1+1</f><v>2</v></c>" }, "2"],
    yes: [{ raw: '<c t="b"><v>1</v></c>' }, "TRUE"],
    unused: [{ raw: '<c t="e"><v>#N/A</v></c>' }, "#N/A"],
    last: [null, ""],
  };
  const here = withRows(
    sheet(
      [],
      Object.keys(cells),
      [null],
      Object.values(cells).map(([stored]) => stored),
    ),
  );
  expect((await here.run(FANOUT)).code).toBe(0);
  const shown = Object.fromEntries(Object.entries(cells).map(([name, [, text]]) => [name, text]));
  expect(await here.results()).toEqual([{ ...shown, status: "done", reason: null, output: "ok" }]);
});

test("a zero that its format hides still fills a number input, and makes no row by itself", async () => {
  const zero = { number: 0, format: "0;-0;" };
  const here = withRows(sheet(["word", "n"], ["a", zero, zero], [null, zero]));
  await here.run(FANOUT);
  expect(await here.results()).toMatchObject([{ word: "a", n: "0" }]);
});

test("a formula's 0 is refused in a workbook that was never calculated, as XlsxWriter writes them", async () => {
  const formula = (value) => ({ raw: `<c><f>B1</f><v>${value}</v></c>` });
  const book = (fullCalcOnLoad, ...cells) => {
    const xml = `<workbook><sheets><sheet name="Data" r:id="s0"/></sheets><calcPr fullCalcOnLoad="${fullCalcOnLoad}"/></workbook>`;
    return workbook({ Data: [["word"], ...cells.map((cell) => [cell])] }, { parts: { "xl/workbook.xml": xml } });
  };
  const here = withRows(book(1, formula(0)));
  const refused = await here.run(FANOUT);
  expect(refused.stderr).toContain("the cell A2 holds a formula that was never calculated");
  expect(refused.code).toBe(2);

  here.write({ "rows.xlsx": book(1, formula(7), 0) });
  await here.run(FANOUT);
  expect(await here.results()).toMatchObject([{ word: "7" }, { word: "0" }]);
  here.write({ "rows.xlsx": book(0, formula(0)) });
  await here.run(FANOUT);
  expect(await here.results()).toMatchObject([{ word: "0" }]);
});

test("dates may count from 1904", async () => {
  const here = withRows(workbook({ Data: [["word"], [{ number: 44592, format: 14 }]] }, { from1904: true }));
  await here.run(FANOUT);
  expect(await here.results()).toMatchObject([{ word: "2026-02-01" }]);
});

test("hidden and empty sheets are passed over, and --sheet chooses among the others", async () => {
  const sheets = { Lists: [["x"]], Empty: [], May: [["word"], ["may"]] };
  const here = withRows(workbook(sheets, { hidden: ["Lists"] }));
  expect((await here.run(FANOUT)).code).toBe(0);
  here.write({ "rows.xlsx": workbook({ ...sheets, June: [["word"], ["june"]] }, { hidden: ["Lists"] }) });
  expect((await here.run(FANOUT)).stderr).toMatch(/2 sheets with data: "May", "June"[\s\S]*--sheet/);
  expect((await here.run(`${FANOUT} --sheet Juni`)).stderr).toContain('has no sheet "Juni"');
  await here.run(`${FANOUT} --sheet june`);
  expect(await here.results()).toMatchObject([{ word: "june" }]);
});

test.each([
  ['rows.xlsx:1: "Report" stands above the header, which is on line 3', () => sheet(["Report"], [], ["word"], ["a"])],
  ["the cell A2 shows the error #REF!", () => sheet(["word"], [{ raw: '<c t="e"><v>#REF!</v></c>' }])],
  ["the cell A2 holds a formula that was never", () => sheet(["word"], [{ raw: "<c><f>B1</f><v/></c>" }])],
  ["the cell C2 is to the right of the header", () => sheet(["word"], ["a", null, "note"])],
  [
    'the row "Total" only adds up',
    () => sheet(["word", "x"], ["a", 1], ["b", 2], ["Total", { number: 3, format: "$0" }]),
  ],
  ["it is encrypted", () => Buffer.concat([COMPOUND, Buffer.from("EncryptedPackage", "utf16le")])],
  ["older Office format", () => COMPOUND],
  ["it is not an Excel workbook", () => "word\na\n"],
  ["a zip archive, but not an Excel workbook", () => Buffer.from(zipSync({ "word/document.xml": strToU8("<a/>") }))],
  ["it is damaged", () => sheet(["word"], ["a"]).subarray(0, 300)],
  ["fails its checksum", () => withEntryField(16, 1)],
  ["unpacks to more than 256 MB", () => withEntryField(24, 2 ** 29)],
  ["nested too deeply", () => sheet(["word"], [{ raw: "<a>".repeat(200) }])],
  ["20,000,000 cells", () => sheet(["word"], ...Array(1300).fill([{ raw: '<c r="XFD1"><v>1</v></c>' }]))],
])("a workbook is refused: %s", async (message, bytes) => {
  const { code, stderr } = await withRows(bytes()).run(FANOUT);
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test("a workbook that is too large, or is named as text, is refused", async () => {
  const here = withRows(sheet(["word"], ["a"]));
  here.write({ "rows.csv": sheet(["word"], ["a"]) });
  expect((await here.run(FANOUT.replace("xlsx", "csv"))).stderr).toContain("end its name in .xlsx");
  truncateSync(here.path("rows.xlsx"), 65 * 2 ** 20);
  expect((await here.run(FANOUT)).stderr).toContain("larger than 64 MB");
});
