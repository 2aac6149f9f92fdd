import MarkdownIt from "markdown-it";
import { keepTableOverflow } from "./table-overflow.ts";

/** Raw HTML stays text. Line breaks are kept, since a result may be a command's output. */
const markdown = new MarkdownIt({ html: false, breaks: true, linkify: true });
const { rules } = markdown.renderer;
const { escapeHtml } = markdown.utils;

export const isSafeLink = (url: string): boolean => /^(https?:\/\/|mailto:)/i.test(url);

/** A path or an anchor, which leads nowhere from this page. */
const isRelative = (url: string): boolean => !url.includes(":");

markdown.validateLink = (url) => isSafeLink(url) || isRelative(url);
// A name such as README.md is no address.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

function openLink(target: unknown): string {
  const url = String(target);
  if (!isSafeLink(url)) return `<a title="${escapeHtml(url)}">`;
  return `<a href="${escapeHtml(url)}" target="_blank" rel="noopener noreferrer">`;
}

rules.link_open = (tokens, at) => openLink(tokens[at]?.attrGet("href"));

// An image becomes a link to it, so that nothing is loaded.
rules.image = (tokens, at) =>
  `${openLink(tokens[at]?.attrGet("src"))}Image: ${escapeHtml(tokens[at]?.content || "untitled")}</a>`;

// The page's policy blocks the `style` attribute that would align a cell.
for (const tag of ["th", "td"]) {
  rules[`${tag}_open`] = (tokens, at) => {
    const side = /right|center/.exec(String(tokens[at]?.attrGet("style")))?.[0];
    return side ? `<${tag} class="${side}">` : `<${tag}>`;
  };
}

markdown.core.ruler.after("block", "table_overflow", keepTableOverflow);

// Markdown hides a line such as `[1]: URL`, even if nothing cites it. So one pass finds the definitions, and the other shows them as text.
const definitions = new MarkdownIt({ html: false }).disable("inline");
definitions.validateLink = markdown.validateLink;
markdown.disable("reference");

export function markdownHtml(text: string): string {
  const env = {};
  definitions.parse(text, env);
  return markdown.render(text, env);
}
