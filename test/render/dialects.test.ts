import fc from "fast-check";
import { expect, test } from "vitest";
import { GITEA_DIALECT, GITLAB_DIALECT } from "../../src/render/dialects.ts";
import { renderGitLabWidget } from "../../src/render/gitlab-widget.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { unreadablePlan } from "../../src/report/queries.ts";
import { change, difference, pet, plan, queue, report, riskyDatabase } from "./build.ts";
import { hostileReport } from "./hostile.ts";
import { toHtml } from "./parsed.ts";

/** Quick actions, mentions, references, inline diffs, quotes, mathematics and includes. */
const MARKUP = [
  ..."/merge /APPROVE @all !1 #1 ~bug %v1 $1 &1 ^alert#1 a/b!1 GL-1 JIRA-12 [vulnerability:1] [[page]]".split(" "),
  ...["{+ a +}", "[- a -]", ">>>", "$a$", "$$a$$", "$`a`$", "\\(a\\)", "[TOC]", "::include{file=a}", "```"],
];

function expectInert(markdown: string) {
  expect(markdown.replaceAll("\r", "")).not.toMatch(/^\s*(\/|>>>)|\0/m);
  const html = toHtml(markdown).replace(
    /<code[^>]*>[^<]*<\/code>|\[!(CAUTION|WARNING|NOTE)\]\n|&quot;|<br \/>\n/g,
    " ",
  );
  expect(html.replace(/<[^>]*>/g, " ")).not.toMatch(/[@#$&~^{}[\]\\]|[!%]\w|[A-Z]-\d/);
  // One newline breaks the line on Gitea, and not on GitLab.
  for (const [paragraph] of html.matchAll(/<p>.*?<\/p>/gs)) expect(paragraph).not.toContain("\n");
}

test.each(MARKUP)("%s from a plan stays text on GitLab and Gitea", (markup) => {
  const text = `${markup}\n${markup}\r\n\`\`\`\n${markup} and ${markup}`;
  const remedies = [{ kind: "moved" as const, summary: text, snippet: text }];
  const rest = { reason: text, warnings: [text], remedies, differences: [difference(text, text, markup)] };
  const changes = [pet(), riskyDatabase(`aws_db_instance.a["${text}"]`, rest), change("a.b", rest)];
  const markdown = renderMarkdown(report(plan(changes, { name: text, notes: [text] })), GITLAB_DIALECT);
  expect(markdown).toContain(markup.replace(/^::/, ""));
  expectInert(markdown);
});

test("so does hostile text in every string of a report", () => {
  const property = fc.property(hostileReport, (one) => expectInert(renderMarkdown(one, GITEA_DIALECT)));
  fc.assert(property, { numRuns: 40, seed: 1 });
});

test("GitLab's widget counts a replacement twice, over all plans", () => {
  const others = (["create", "delete", "forget", "move"] as const).map((action) => change(`a.${action}`, { action }));
  const counts = renderGitLabWidget(report([plan([pet(), queue]), plan(others, { name: "test" })]));
  expect(JSON.parse(counts)).toEqual({ create: 2, update: 1, delete: 2 });
  expect(JSON.parse(renderGitLabWidget(report(plan([]))))).toEqual({ create: 0, update: 0, delete: 0 });
});

test("GitLab's widget gets no counts if a plan was not read", () => {
  expect(renderGitLabWidget(report([plan([queue]), unreadablePlan("test", "It is missing.")]))).toBe("{}\n");
});
