import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { annotationsOf } from "../../src/render/annotations.ts";
import { code, prose } from "../../src/render/blocks.ts";
import { escapeLine, plainProse } from "../../src/render/escape.ts";
import { renderJson } from "../../src/render/json.ts";
import { inline } from "../../src/render/markdown-inline.ts";
import { renderTerminal } from "../../src/render/terminal.ts";
import { change, difference, plan, report } from "./build.ts";
import { hostileReport, hostileText } from "./hostile.ts";
import { expectInertLog, expectNothingToLink, expectOnlyOurMarkup, toHtml } from "./parsed.ts";

const ESCAPE = "\u001b";
const runs = { numRuns: 150, seed: 1 };

describe("hostile text in every string of a report", () => {
  it("adds no element, link or command to the Markdown", () => {
    const property = fc.property(hostileReport, (report) => {
      expectOnlyOurMarkup(report, { sourceUrl: "https://github.example/acme/infra/blob/abc" });
      expect(expectOnlyOurMarkup(report, { limit: { max: 2000, unit: "bytes" } })).toSatisfy(
        (text) => Buffer.byteLength(text) <= 2000,
      );
    });
    fc.assert(property, runs);
  });

  it("adds no command or control character to the terminal text", () => {
    const property = fc.property(hostileReport, (report) => {
      expectInertLog(renderTerminal(report, { colour: false }));
      const ours = new RegExp(`${ESCAPE}\\[(1|2|22|3[1-469])m`, "g");
      expect(renderTerminal(report, { colour: true }).replace(ours, "")).not.toContain(ESCAPE);
      expect(renderTerminal(report, { colour: true })).not.toMatch(/^\s*::|##\[/m);
    });
    fc.assert(property, runs);
  });

  it("adds no command or line to an annotation", () => {
    const property = fc.property(hostileReport, (report) => {
      for (const { message, location } of annotationsOf(report)) {
        expectInertLog(`${message}\n${location.file}`);
        expect(message + location.file).not.toContain("\n");
      }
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

it("no value passes for a line of the diff, or ends its fence", () => {
  const property = fc.property(hostileText, hostileText, (one, other) => {
    const text = `${one}\n- aws_db_instance.forged\n\`\`\`\n${other}`;
    const differences = [difference(text, text, other), difference("a", "", "", { lines: [text, `+ ${text}`] })];
    const values = [{ path: text, value: text, lines: [text] }];
    const html = toHtml(
      expectOnlyOurMarkup(report(plan([change("a.b", { differences }), change("a.c", { action: "create", values })]))),
    );
    const lines = [...html.matchAll(/language-diff">([^<]*)\n</g)].flatMap(([, body]) => body.split("\n"));
    expect(lines.filter((line) => !/^[-+!# ]( {5}|$)|^$/.test(line))).toEqual(["! a.b", "+ a.c"]);
  });
  fc.assert(property, runs);
});

describe("one line", () => {
  it("of prose is one paragraph of text and code", () => {
    const property = fc.property(hostileText, (text) => {
      const html = toHtml(inline(prose(text)));
      expect(html.replace(/<\/?code>/g, "")).toMatch(/^(<p>[^<\n]*<\/p>)?$/);
      expectNothingToLink(html);
    });
    fc.assert(property, { numRuns: 2000, seed: 1 });
  });

  it("of a log stays one line", () => {
    const property = fc.property(hostileText, (text) => {
      for (const line of [escapeLine(text), plainProse(text)]) {
        expectInertLog(line);
        expect(line).not.toContain("\n");
        expect(stripVTControlCharacters(line)).toBe(line);
      }
    });
    fc.assert(property, { numRuns: 2000, seed: 1 });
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
