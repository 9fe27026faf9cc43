import { describe, expect, it } from "vitest";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { change, difference, plan, queue, report, riskyDatabase } from "./build.ts";
import { accident, analysed, many, mixed } from "./large.ts";
import { expectOnlyOurMarkup } from "./parsed.ts";
import { within, noticeOf, fingerprint, alone } from "./fit-support.ts";

const times = (markdown: string, text: string) => markdown.split(text).length - 1;

describe("the steps", () => {
  const whole = analysed(mixed(90));
  // The limits below would otherwise depend on the length of each remedy.
  const large = report({ ...whole, changes: whole.changes.map((one) => ({ ...one, remedies: [] })) });
  const shown = { spurious: "aws_sns_topic", lastRow: "team-85" };

  it("cut the spurious changes and the end of lists, and keep the losses and the counts", () => {
    const order = new Set();
    for (let max = 12_000; max > 3000; max -= 300) {
      const markdown = expectOnlyOurMarkup(large, within(max));
      expect(markdown.length).toBeLessThanOrEqual(max);
      for (const kept of ["/plansift approve", "- aws_s3_bucket.exports", "1 to add, 86 to change, 2 to replace"])
        expect(markdown).toContain(kept);
      const missing = Object.keys(shown).filter((name) => !markdown.includes(shown[name]));
      if (missing.length > 0) expect(noticeOf(markdown)).not.toBe("");
      for (const name of missing) order.add(name);
    }
    expect([...order].sort()).toEqual(["lastRow", "spurious"]);
  });

  const edited = (at, rest = {}) => ({ ...queue, differences: [difference(`k${at}`, "0", "1")], ...rest });

  it("account for every entry", () => {
    const markdown = renderMarkdown(report(plan(many(3000, (at) => edited(at)))));
    const missing = Number(/and ([\d,]+) more/.exec(markdown)[1].replace(",", ""));
    expect(times(markdown, queue.address) + missing).toBe(3000);
  });

  it("keep every loss and safeguard by name, where their stories do not fit", () => {
    const losses = many(400, (at) =>
      riskyDatabase(`a.db${at}`, { ...alone, reason: `No. ${at}`, fingerprint: fingerprint(at) }),
    );
    const weakened = many(100, (at) => change(`a.key${at}`, { weakens: [{ path: "a", summary: `Off ${at}.` }] }));
    const markdown = renderMarkdown(report(plan([...many(3000, (at) => edited(at)), ...losses, ...weakened])));
    expect([...losses, ...weakened].filter(({ address }) => !new RegExp(`${address}\\b`).test(markdown))).toEqual([]);
    expect(new Set(markdown.match(/\b[\da-f]{16}\b/g)).size).toBe(400);
  });
});

describe("a root cause with 500 followers is told once", () => {
  it("in a finding, which names and approves them all", () => {
    const markdown = renderMarkdown(report(analysed(accident(500))));
    expect([times(markdown, "would lose their data"), times(markdown, "username ="), noticeOf(markdown)]).toEqual([
      1,
      1,
      "",
    ]);
    expect(new Set(markdown.match(/orders\[\d+\]/g)).size).toBe(500);
    expect(markdown).toMatch(/`\/plansift approve \w{16}`.* covers 500 changes/);
  });

  it("among the spurious changes", () => {
    const { changes, ...rest } = analysed(accident(500));
    const harmless = changes.map((one) => ({ ...one, confidence: "high", risky: false, loss: undefined }));
    const markdown = renderMarkdown(report({ ...rest, changes: harmless }));
    expect(markdown).toMatch(/-\/\+ 500 resources.*\n! +username = \(known after apply\) .*from random_pet.user/);
    expect(new Set(markdown.match(/orders\[\d+\]/g)).size).toBe(500);
  });
});
