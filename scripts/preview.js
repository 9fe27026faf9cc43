// Photographs the comment for each plan or saved report, in GitHub's styles. Needs Chromium on PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { chromium } from "playwright-core";
import { importSource } from "./bundle/source.js";

const USAGE = "Usage: node scripts/preview.js [--open] [--dark] OUTPUT-FOLDER PLAN-OR-REPORT...";
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

// The width and font size of a pull request comment.
const FRAME =
  "body { margin: 0 } .markdown-body { box-sizing: border-box; width: 840px; padding: 16px; font-size: 14px }";

// A taller comment gets two pictures, of its start and its end.
const TALLEST = 2400;

const local = (path) => fileURLToPath(new URL(path, import.meta.url));

function fail(message) {
  console.error(message);
  process.exit(2);
}

function findBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return found ?? fail(`None of ${BROWSERS.join(", ")} is on PATH. Install Chromium.`);
}

/** The CLI, like the renderer, is built from the source as it is now, not taken from dist/. */
function runCli(file, scratch) {
  const cli = join(scratch, "cli.js");
  if (!existsSync(cli)) execFileSync(process.execPath, [local("bundle.js"), "--out", scratch]);
  const options = { encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] };
  return spawnSync(process.execPath, [cli, "--format", "markdown", file], options).stdout;
}

function savedReport(file) {
  try {
    const json = JSON.parse(readFileSync(file, "utf8"));
    return Array.isArray(json.plans) ? json : undefined;
  } catch {
    // The CLI says what is wrong with the file, and that comment is worth seeing too.
    return undefined;
  }
}

/** Alerts are GitHub's own addition to GFM. */
function withAlerts(html) {
  return html.replace(/<blockquote>\n<p>\[!(\w+)\]\n?([^]*?)<\/blockquote>/g, (_all, kind, rest) => {
    const title = `<p class="markdown-alert-title">${kind[0]}${kind.slice(1).toLowerCase()}</p>`;
    const body = `<p>${rest}`.replace("<p></p>", "");
    return `<div class="markdown-alert markdown-alert-${kind.toLowerCase()}">${title}${body}</div>`;
  });
}

/** GitHub colours a diff by the first character of each line. */
function withColours(html) {
  const colours = { "-": "pl-md", "+": "pl-mi1", "!": "pl-mc", "#": "pl-c" };
  return html.replace(/(?<=<code class="language-diff">)[^<]*/g, (diff) =>
    diff.replace(/^[-+!#].*/gm, (line) => `<span class="${colours[line[0]]}">${line}</span>`),
  );
}

function pageOf(markdown, { open, dark }) {
  const sheet = import.meta.resolve(`github-markdown-css/github-markdown-${dark ? "dark" : "light"}.css`);
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  const body = withColours(withAlerts(open ? html.replaceAll("<details>", "<details open>") : html));
  const css = readFileSync(new URL(sheet), "utf8") + FRAME;
  return `<!doctype html><meta charset="utf-8"><style>${css}</style><div class="markdown-body">${body}</div>`;
}

/** Many plans are called plan.json, and then their folder tells them apart. */
function pictureName(file) {
  const { name } = parse(file);
  return `${name === "plan" ? basename(dirname(resolve(file))) : name}.png`;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { open: { type: "boolean" }, dark: { type: "boolean" } },
});
const [out, ...files] = positionals;
if (files.length === 0) fail(USAGE);

const browser = await chromium.launch({
  executablePath: findBrowser(),
  args: QUIET_FLAGS,
  // Chromium's sandbox does not start as root.
  chromiumSandbox: process.getuid?.() !== 0,
});
const scratch = mkdtempSync(join(tmpdir(), "plansift-preview-"));
try {
  const { renderMarkdown } = await importSource("src/render/markdown.ts");
  const page = await browser.newPage({ offline: true, javaScriptEnabled: false });
  mkdirSync(out, { recursive: true });
  for (const file of files) {
    const path = join(out, pictureName(file));
    const report = savedReport(file);
    await page.setContent(pageOf(report ? renderMarkdown(report) : runCli(file, scratch), values));
    const box = await page.locator(".markdown-body").boundingBox();
    await page.screenshot({ path, fullPage: true, clip: { ...box, height: Math.min(box.height, TALLEST) } });
    if (box.height > TALLEST) {
      const clip = { ...box, y: box.height - TALLEST / 4, height: TALLEST / 4 };
      await page.screenshot({ path: path.replace(/png$/, "end.png"), fullPage: true, clip });
    }
    console.log(path);
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
