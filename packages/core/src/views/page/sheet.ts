// The parts of a page that has no script, such as a batch's.
import { LOGO_PATH } from "./logo.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { pageHtml } from "./shell.ts";

export interface Figure {
  name: string;
  value: string;
  under?: string;
}

export interface Sheet {
  name: string;
  /** `done`, `failed`, `running`, `stopped` and `interrupted` have colours. */
  status: string;
  id: string;
  figures: Figure[];
  /** What to know before trusting the figures. */
  caveat?: string | false;
  sections: Content;
  style?: string;
}

const figure = ({ name, value, under }: Figure): Markup =>
  markup`<div><dt>${name}</dt><dd class="value">${value}</dd><dd class="under">${under}</dd></div>`;

export function sheetHtml({ name, status, id, figures, caveat, sections, style }: Sheet): string {
  const body = markup`<div class="sheet">
<header>
<div class="title">
<svg class="logo" viewBox="0 0 28 28" role="img" aria-label="Wavework"><rect width="28" height="28" rx="7"/><path d="${LOGO_PATH}"/></svg>
<h1>${name}</h1><span class="pill ${status}">${status}</span><code class="about">${id}</code>
</div>
<dl class="card figures">${figures.map(figure)}</dl>
${caveat && markup`<p class="caveat">${caveat}</p>`}
</header>
${sections}
</div>`;
  return pageHtml({ title: name, body, style });
}

export const section = (title: string, ...content: Content[]): Markup =>
  markup`<section class="card"><h2>${title}</h2>\n${content}</section>\n`;

/** A table that scrolls within its section. */
export function table(names: Content[], rows: Content[][]): Markup {
  const head = names.map((name) => markup`<th>${name}</th>`);
  const body = rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>\n${body}</tbody></table></div>`;
}
