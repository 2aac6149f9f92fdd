import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { findProgram } from "../support/programs.ts";

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** Starts `report --watch` in a project. */
export async function watch(run) {
  const watcher = run.start("report --watch");
  await eventually(() => watcher.seen.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{36}\/\n$/);
  return { ...watcher, url: watcher.seen.stdout.trim() };
}

/**
 * The stock Firefox, over WebDriver BiDi. It looks up no name, and all but loopback goes to a proxy that hangs up.
 * Playwright stays at 1.64, since later ones need a command that Firefox ESR 153 lacks: `emulation.setMediaFeaturesOverride`.
 */
async function launchFirefox(executablePath) {
  const proxy = createServer((socket) => socket.destroy()).unref();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { port } = proxy.address();
  const firefoxUserPrefs = {
    "layout.css.prefers-color-scheme.content-override": 0,
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
  };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
}

const BROWSERS = {
  chromium: (executablePath) => chromium.launch({ executablePath }),
  "firefox-esr": launchFirefox,
};

/** Fails the test on any error, dialog, blocked content or request for anything else. */
async function visitIn(page, url, { viewport = { width: 1400, height: 800 } } = {}) {
  const problems = [];
  const isOwn = (address) => address.startsWith(url.split("#")[0]) || /^(data|about):/.test(address);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
  onTestFinished(async () => {
    page.removeAllListeners();
    await page.goto("about:blank");
    expect(problems).toEqual([]);
  });
  await page.setViewportSize(viewport);
  await page.goto(url);
  return {
    page,
    tab: (name) => page.getByRole("tab", { name }).click(),
    task: (name) => page.getByRole("option").filter({ has: page.getByTitle(name, { exact: true }) }),
    details: () => page.locator("aside").innerText(),
    stage: () => page.getByRole("tabpanel").innerText(),
  };
}

/** Defines the same tests for each browser, in dark mode. `open` writes a project's latest report, and visits it at `hash`. */
export function inEachBrowser(define) {
  for (const [program, launch] of Object.entries(BROWSERS)) {
    const executablePath = findProgram(program);
    describe.skipIf(!executablePath)(`in ${program}`, () => {
      let browser = null;
      // Every test uses this one, because Firefox takes seconds to open another.
      let page = null;
      beforeAll(async () => {
        browser = await launch(executablePath);
        page = await browser.newPage({ colorScheme: "dark" });
      });
      afterAll(() => browser.close());

      const visit = (url, options) => visitIn(page, url, options);
      async function open(run, { hash = "", ...options } = {}) {
        const { stdout, stderr } = await run.run("report");
        expect(stderr).toBe("");
        return visit(pathToFileURL(resolve(run.dir, stdout.trim())).href + hash, options);
      }
      define({ open, visit });
    });
  }
}
