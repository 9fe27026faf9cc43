import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const MANUAL = globSync("docs/*.md");
const PAGES = ["README.md", "CHANGELOG.md", "SECURITY.md", "examples/README.md", ...MANUAL];

const read = (file) => readFileSync(file, "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);
const html = (page) =>
  micromark(read(page), { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

/** As GitHub names them. */
const anchors = (page) =>
  captures(html(page), /<h\d>(.*?)<\/h\d>/g).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/<[^>]*>|&\w+;|[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const links = (page) => captures(html(page), / (?:href|src)="([^"]*)"/g).filter((link) => !URL.canParse(link));

function resolves(page, link) {
  const [path, anchor] = link.split("#");
  const file = path ? join(dirname(page), path) : page;
  return existsSync(file) && (anchor === undefined || anchors(file).includes(anchor));
}

test.each(PAGES)("every link and anchor in %s resolves", (page) => {
  expect(links(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test.each(PAGES)("every path in the repository that %s names exists", (page) => {
  const paths = captures(read(page), /[\s`]((?:src|test|scripts|examples)\/[\w./*-]*[\w*])/g);
  expect(paths.filter((path) => globSync(path).length === 0)).toEqual([]);
});

test("the README leads to every page", () => {
  expect(links("README.md")).toEqual(expect.arrayContaining(MANUAL));
});

test("every page that the code names exists", () => {
  const named = globSync("{src,scripts}/**/*.{ts,js}").flatMap((file) => captures(read(file), /(docs\/[\w-]+\.md)/g));
  expect(MANUAL).toEqual(expect.arrayContaining(named));
});
