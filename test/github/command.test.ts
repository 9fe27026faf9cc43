import { expect, test } from "vitest";
import { commandsIn } from "../../src/forge/approvals/command.ts";
import { unquotedIn } from "../../src/forge/approvals/unquoted.ts";

const A = "3f9c1a7b2d40e5c8";
const B = "00000000000000ff";
const LINE = `/plansift approve ${A}`;
const said = (body) => commandsIn(body).filter(({ offset }) => unquotedIn(body)(offset));

test.each([
  [LINE, [A], undefined],
  [`${LINE} ${B}`, [A, B], undefined],
  [`${LINE},${B}.`, [A, B], undefined],
  [`/PlanSift  APPROVE\t${A.toUpperCase()}  \r\n`, [A], undefined],
  [`${LINE} - it is  empty\r\nThanks.`, [A], "it is empty"],
  [`${LINE} but not ${B}`, [A], `but not ${B}`],
  [`${LINE} ${B}0`, [A], `${B}0`],
  [`${LINE} ${"😀".repeat(301)}`, [A], `${"😀".repeat(300)}…`],
])("%j is read", (body, fingerprints, reason) => {
  expect(said(body)).toEqual([{ offset: 0, fingerprints, reason }]);
});

test.each([
  `Fine by me.\n${LINE}`,
  `Fine by me.\r${LINE}`,
  `   ${LINE}`,
  `> Shall we?\n\n${LINE}`,
  `\`\`\`\nlog\n\`\`\`\n${LINE}`,
  `<details><summary>Log</summary>\n\ntext\n\n</details>\n\n${LINE}`,
  `<!-- <pre> -->\n${LINE}`,
  `A \`<pre>\` tag.\n${LINE}`,
  `- backed up\n- drained\n${LINE}`,
  `\uFEFF\`a\`\n${LINE}`,
  `😀\t\0 \`a\`\n${LINE}`,
])("%j counts", (body) => {
  expect(said(body)).toMatchObject([{ fingerprints: [A] }]);
});

test.each([
  `Do not ${LINE}`,
  `${LINE}0`,
  LINE.slice(0, -1),
  `/plansift approve\n${A}`,
  `/plansift approve all`,
  `/plansift disapprove ${A}`,
  `> ${LINE}`,
  `> They wrote:\n${LINE}`,
  `- > They wrote:\n  ${LINE}`,
  `\`\`\`\n${LINE}\n\`\`\``,
  `\`\`\`\r\n${LINE}`,
  `~~~\n\`\`\`\n${LINE}\n~~~`,
  `\`\`\`\`\n\`\`\`\n${LINE}\n\`\`\`\``,
  `1. Post:\n   \`\`\`\n   ${LINE}\n   \`\`\``,
  `    ${LINE}`,
  `Post:\n\n\t${LINE}`,
  `\`${LINE}\``,
  `Post \`\n${LINE}\n\``,
  `<!-- ${LINE} -->`,
  `<!--\n\n${LINE}\n\n-->`,
  `Hm <!--\n${LINE}\n-->`,
  `<div>\n<!--\n\n${LINE}\n\n-->`,
  `<pre>\n\n${LINE}\n</pre>`,
  `<BLOCKQUOTE>\n\n${LINE}\n\n</BLOCKQUOTE>`,
  `Post <code>\n${LINE}\n</code>`,
  `<details>\n\n${LINE}\n\n</details>`,
  `~~No:\n${LINE} after all~~`,
  `[a](b "\n${LINE}\n")`,
  `[a]: b "\n${LINE}\n"`,
  `[^1]: Note\n${LINE}`,
])("%j does not count", (body) => {
  expect(said(body)).toEqual([]);
});
