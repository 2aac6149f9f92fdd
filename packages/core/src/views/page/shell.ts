import sharedStyle from "inline:./style.css";
import { createHash } from "node:crypto";
import { type Content, Markup, markup } from "./markup.ts";

export interface Page {
  title: string;
  body: Content;
  /** A style sheet to add to the shared one. The page's policy blocks `style` attributes. */
  style?: string;
  script?: string;
  /** The script may ask the server that the page came from. */
  live?: boolean;
}

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** One HTML file, whose policy lets it load nothing and run only its own script. */
export function pageHtml({ title, body, style = "", script, live }: Page): string {
  const styles = sharedStyle + style;
  const policy = [
    "default-src 'none'",
    script && `script-src ${hashOf(script)}`,
    `style-src ${hashOf(styles)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    live && "connect-src 'self'",
  ];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.filter(Boolean).join("; ")}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>${title} · Wavework</title>
<style>${new Markup(styles)}</style>
</head>
<body>
${body}
${script && new Markup(`<script>${script}</script>`)}
</body>
</html>
`.source;
}
