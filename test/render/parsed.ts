import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect } from "vitest";
import type { Block } from "../../src/render/blocks.ts";
import { fit, type FitOptions } from "../../src/render/fit.ts";
import { writeMarkdown } from "../../src/render/markdown.ts";
import type { Report } from "../../src/report/schema.ts";

export const toHtml = (markdown: string) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

export function expectInertLog(output: string) {
  expect(output).not.toMatch(/^\s*::|##(vso)?\[/im);
  expect(output.replace(/[\n\t]|⚠️|ℹ️/gu, "")).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u);
}

/** GitHub links these after parsing, wherever they stand outside code. */
export function expectNothingToLink(html: string) {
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
      return [];
    case "diff":
    case "snippet":
      return ["pre"];
    case "list":
      return list(block.items);
    case "alert":
      return ["blockquote", ...block.items.slice(1).map(() => "br")];

    case "fold":
      return ["details", "summary", ...block.blocks.flatMap(meantTags)];
    case "table": {
      const [columns, ...rest] = block.rows;
      const rows = rest.flatMap(() => ["tr", ...columns.map(() => "td")]);
      return ["table", "thead", "tr", ...columns.map(() => "th"), "tbody", ...rows];
    }
  }
}

/** Renders a report, and checks that a GFM parser finds the elements of its blocks and no others. */
export function expectOnlyOurMarkup(report: Report, options: FitOptions = {}) {
  let written: readonly Block[] = [];
  const markdown = fit(report, (blocks) => writeMarkdown((written = blocks)), {
    ...options,
    hasFolds: true,
    inPullRequest: true,
  });
  const html = toHtml(markdown)
    .replace(`<a href="${options.reportUrl}">the run's page</a>`, "")
    .replace(/<a href="([^"]*#L\d+)">(<code>[^<]*<\/code>)<\/a>/g, (link, href, label) =>
      new URL(href).href.startsWith(`${options.sourceUrl}/`) ? label : link,
    );
  const tags = [...html.matchAll(/<([^/][^\s>]*)/g)].map(([, tag]) => tag);
  expect(tags.filter((tag) => !["p", "code", "strong"].includes(tag))).toEqual(written.flatMap(meantTags));
  expectNothingToLink(html);
  expectInertLog(markdown);
  expect(markdown).not.toMatch(/^\s*\//m);
  return markdown;
}
