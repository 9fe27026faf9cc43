import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gate } from "../../src/gate/gate.ts";
import { renderMarkdown, SUMMARY_LIMIT } from "../../src/render/markdown.ts";
import { renderTerminal } from "../../src/render/terminal.ts";
import { unreadablePlan } from "../../src/report/queries.ts";
import { create, destroy, replace, reportOn, update } from "../support/plan.ts";
import { change, difference, pet, plan, queue, report, riskyDatabase } from "./build.ts";
import { hostileText } from "./hostile.ts";
import { many } from "./large.ts";
import { expectInertLog, expectOnlyOurMarkup } from "./parsed.ts";
import { within, noticeOf, fingerprint, alone } from "./fit-support.ts";

describe("any report fits", () => {
  const huge = "é\u200b@".repeat(100_000);
  const remedies = [{ kind: "repair-state", summary: "Run it.", snippet: `echo ${huge}` } as const];
  const risky = (at, rest = {}) => riskyDatabase(`a.db${at}`, { fingerprint: fingerprint(at), ...rest });
  const withAccident = (...changes) => plan([risky(0, alone), ...changes]);

  it.each([
    ["an enormous address", () => plan([risky(0, { address: `a.db0${huge}` })])],
    ["an enormous reason and snippet", () => plan([risky(0, { ...alone, reason: huge, remedies })])],
    [
      "an enormous name and noun",
      () => [plan([risky(0, { loss: { noun: huge, contents: huge, notes: [] } })], { name: huge }), plan([])],
    ],
    [
      "thousands of differences",
      () => withAccident(change("a.b", { differences: many(20_000, (at) => difference(`k${at}`, "1", "2")) })),
    ],
    ["thousands of warnings", () => plan([risky(0, { warnings: many(9000, (at) => `Warning ${at}.`) })])],
    [
      "thousands of unreadable plans",
      () => [...many(5000, (at) => unreadablePlan(`p${at}`, "It is empty.")), withAccident()],
    ],
    ["20,000 findings", () => plan(many(20_000, (at) => risky(at, alone)))],
    ["20,000 followers", () => plan([pet(), ...many(20_000, risky)])],
  ])(
    "with %s, and keeps its first finding",
    (_name, plans) => {
      const large = report(plans());
      const markdown = renderMarkdown(large);
      expect(markdown.length).toBeLessThanOrEqual(63_000);
      expect(markdown).toContain("a.db0");
      const [first] = large.plans.flatMap(({ changes }) => changes.filter(({ blocking }) => blocking));
      expect(markdown).toContain(`/plansift approve ${first.approvalCode ?? first.fingerprint}`);
      expect(markdown).not.toContain("echo");
      expect(noticeOf(markdown)).toContain("Read it before you approve");
    },
    60_000,
  );

  it("in the bytes of a job summary", () => {
    const edit = (at) => ({ ...queue, differences: [difference(`note${at}`, "null", "語".repeat(300))] });
    const markdown = renderMarkdown(report(plan(many(2000, edit))), { limit: SUMMARY_LIMIT });
    expect(Buffer.byteLength(markdown)).toBeLessThan(1_048_576);
    expect(Buffer.byteLength(markdown)).toBeGreaterThan(900_000);
  });
});

it("hostile addresses, keys and values of a plan stay text through every step", () => {
  const texts = fc.record({ index: hostileText, key: hostileText, before: hostileText, after: hostileText });
  const planOf = ({ index, key, before, after }, at) => {
    const address = (type, name = "r") => `${type}.${name}${at}[${JSON.stringify(index)}]`;
    const values = (value) => ({ id: index, name: value, tags: { [key]: value } });
    return [
      replace(address("aws_db_instance"), { ...values(before), username: null }, { ...values(after), username: key }, [
        "username",
      ]),
      update(address("aws_sqs_queue"), values(before), values(`${after}.`)),
      update(address("aws_sns_topic"), { tags: { [key]: null } }, { tags: { [key]: "" }, policy: null }),
      update(address("aws_iam_role", "long".repeat(200)), { tags: null }, { tags: {} }),
      destroy(address("aws_s3_bucket", "old"), { ...values(before), bucket: `b${at}${key}` }),
      create(address("aws_s3_bucket", "new"), { ...values(before), bucket: `b${at}${key}` }),
    ];
  };
  const reportUrl = "https://example.com/example/infra/actions/runs/1";
  const notices = new Set<string>();
  const property = fc.property(
    fc.array(texts, { minLength: 1, maxLength: 2 }),
    fc.constantFrom("risky", "spurious"),
    (all, failOn) => {
      const gated = gate([reportOn(all.flatMap(planOf), {}, { name: all[0].key }), reportOn([])], [failOn]);
      // Each limit is below what the last one gave, which walks down the steps.
      for (let max = 1e6; max > 1300;) {
        const markdown = expectOnlyOurMarkup(gated, { ...within(max), reportUrl });
        expect(markdown.length).toBeLessThanOrEqual(max);
        expectInertLog(renderTerminal(gated, { ...within(max), colour: false }));
        notices.add(noticeOf(markdown));
        max = Math.min(markdown.length - 1, Math.floor(max * 0.75));
      }
    },
  );
  fc.assert(property, { numRuns: 15, seed: 1 });
  expect([...notices].join()).toContain(reportUrl);
}, 120_000);
