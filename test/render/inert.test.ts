import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { describe, expect, it } from "vitest";
import { code, prose, type Block } from "../../src/render/blocks.ts";
import { blocksOf, compose } from "../../src/render/compose.ts";
import { inertLine, plainProse } from "../../src/render/inert.ts";
import { renderJson } from "../../src/render/json.ts";
import { inline } from "../../src/render/markdown-inline.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { renderTerminal } from "../../src/render/terminal.ts";
import { hostileReport, hostileText } from "./hostile.ts";

const toHtml = (markdown: string) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

function expectInertLog(output: string) {
  expect(output).not.toMatch(/^\s*::|##\[/m);
  expect(output.replace(/[\n\t]|⚠️|ℹ️/gu, "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u);
}

/** GitHub links these after parsing, wherever they stand outside code. */
function expectNothingToLink(html: string) {
  const text = html.replace(/<code[^>]*>[^<]*<\/code>|<[^>]*>|\[!(CAUTION|WARNING|NOTE)\]|&quot;/g, " ");
  expect(text).not.toMatch(/[@#$&|`*[\]]|GH-\d|:[\w+-]+:|:\/\/|www\.|\b[\da-f]{7,40}\b/i);
}

/** The elements that a block is meant to become, apart from paragraphs, code spans and bold. */
function meantTags(block: Block): string[] {
  const list = (items: readonly unknown[]) => ["ul", ...items.map(() => "li")];
  switch (block.kind) {
    case "headline":
      return ["h3"];
    case "heading":
      return ["h4"];
    case "paragraph":
    case "names":
      return [];
    case "preformatted":
    case "approval":
      return ["pre"];
    case "list":
      return list(block.items);
    case "alert":
      return ["blockquote", ...(block.items.length > 1 ? list(block.items) : [])];
    case "fold":
      return ["details", "summary", ...block.blocks.flatMap(meantTags)];
    case "table": {
      const rows = block.rows.flatMap((cells) => [
        "tr",
        ...cells.flatMap((cell) => ["td", ...cell.slice(1).map(() => "br")]),
      ]);
      return ["table", "thead", "tr", ...block.columns.map(() => "th"), "tbody", ...rows];
    }
  }
}

const ESCAPE = "\u001b";
const runs = { numRuns: 150 };

describe("hostile text in every string of a report", () => {
  it("adds no element, link or command to the Markdown", () => {
    const property = fc.property(hostileReport, (report) => {
      const markdown = renderMarkdown(report);
      const html = toHtml(markdown);
      const tags = [...html.matchAll(/<([^/][^\s>]*)/g)].map(([, tag]) => tag);
      expect(tags.filter((tag) => !["p", "code", "strong"].includes(tag))).toEqual(
        blocksOf(compose(report)).flatMap(meantTags),
      );
      expectNothingToLink(html);
      expectInertLog(markdown);
      expect(markdown).not.toMatch(/^\s*\//m);
    });
    fc.assert(property, runs);
  });

  it("adds no command or control character to the terminal text", () => {
    const property = fc.property(hostileReport, (report) => {
      expectInertLog(renderTerminal(report, { colour: false }));
      const ours = new RegExp(`${ESCAPE}\\[(1|22|3[1-469])m`, "g");
      expect(renderTerminal(report, { colour: true }).replace(ours, "")).not.toContain(ESCAPE);
      expect(renderTerminal(report, { colour: true })).not.toMatch(/^\s*::|##\[/m);
    });
    fc.assert(property, runs);
  });

  it("survives in the JSON, which holds no command", () => {
    const property = fc.property(hostileReport, (report) => {
      expect(JSON.parse(renderJson(report))).toEqual(report);
      expectInertLog(renderJson(report));
    });
    fc.assert(property, runs);
  });
});

describe("one line", () => {
  it("of prose is one paragraph of text and code", () => {
    const property = fc.property(hostileText, (text) => {
      const html = toHtml(inline(prose(text)));
      expect(html.replace(/<\/?code>/g, "")).toMatch(/^(<p>[^<\n]*<\/p>)?$/);
      expectNothingToLink(html);
    });
    fc.assert(property, { numRuns: 2000 });
  });

  it("of a log stays one line", () => {
    const property = fc.property(hostileText, (text) => {
      for (const line of [inertLine(text), plainProse(text)]) {
        expectInertLog(line);
        expect(line).not.toContain("\n");
        expect(stripVTControlCharacters(line)).toBe(line);
      }
    });
    fc.assert(property, { numRuns: 2000 });
  });

  it("leaves ordinary sentences as they are", () => {
    const sentence = 'Terraform 0.12 lists `a` (and/or S3\'s "read-only" copy) as created: 1,200 of them, or 5%.';
    expect(inline(prose(sentence))).toBe(sentence);
    expect(plainProse("Cannot read `plan.json`.")).toBe("Cannot read plan.json.");
  });

  it("shows a hidden character instead of dropping it", () => {
    expect(inline(code("a\u200b\n"))).toBe("`a\\u200b\\n`");
  });
});
