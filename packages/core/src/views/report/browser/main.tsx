import { render } from "preact";
import type { ReportData } from "../shape.ts";
import { App } from "./app.tsx";
import { restoreTheme } from "./theme.ts";

const POLL_MS = 1000;
const root = document.getElementById("app");
let data: ReportData = JSON.parse(document.getElementById("data")?.textContent ?? "");
let version = "";

/** Drawing over the same tree keeps the selection, the scroll and whatever was opened. */
function draw(connected: boolean) {
  document.title = `${data.name} · ${data.status} · Wavework`;
  if (root) render(<App data={data} connected={connected} />, root);
}

async function follow() {
  const began = performance.now();
  try {
    const response = await fetch("data", { headers: { "if-none-match": version } });
    if (response.ok) {
      data = await response.json();
      version = response.headers.get("etag") ?? "";
    }
    draw(response.ok || response.status === 304);
  } catch {
    draw(false);
  }
  // A large run is asked for less often, so that watching it doesn't slow it.
  setTimeout(follow, Math.max(POLL_MS, (performance.now() - began) * 5));
}

restoreTheme();
draw(true);
if (data.live) setTimeout(follow, POLL_MS);
