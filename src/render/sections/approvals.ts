import { groupBy, unique } from "../../common/collections.ts";
import { codeList } from "../../messages/prose.ts";
import type { ActionReport, ChangeReport } from "../../report/schema.ts";
import { approvalLine, code, join, line, paragraph, points, prose, strong, table } from "../blocks.ts";
import type { Line, Plain } from "../blocks.ts";
import { nameOf } from "../words.ts";

/** A longer line gets a code block, which scrolls and has a copy button. */
const MAX_IN_A_CELL = 3;

/** A saved report may hold anything here, and the line is written unescaped. */
export function fingerprintsToApprove(changes: readonly (ChangeReport | ActionReport)[]): string[] {
  return unique(
    changes.flatMap(({ blocking, fingerprint = "" }) =>
      blocking && /^[\da-f]{16}$/.test(fingerprint) ? [fingerprint] : [],
    ),
  );
}

/** Who approved what. The login stands in a code span, where it notifies nobody. */
export function approvedBy(changes: readonly (ChangeReport | ActionReport)[]): Plain[] {
  const approved = changes.filter((change) => change.approved);
  const items = [...groupBy(approved, (change) => JSON.stringify(change.approved)).values()].map((group) => {
    const { by = "", reason, app } = group[0]?.approved ?? {};
    const names = prose(codeList(group.map(nameOf)));
    const through = app === undefined ? "" : line` through the app ${code(app)}`;
    return join([
      line`${strong("Approved")} by ${code(by)}${through}: ${names}.`,
      reason ? line`Reason: ${reason}` : "",
    ]);
  });
  return points(items);
}

const intro = (what: Line | string): Line =>
  line`To go ahead anyway, comment ${what} on the pull request and re-run this job:`;

/** One line to paste for all that blocks among changes which are told together. */
export function oneApproval(changes: readonly (ChangeReport | ActionReport)[]): Plain[] {
  const fingerprints = fingerprintsToApprove(changes);
  return fingerprints.length > 0 ? [{ kind: "approval", line: intro("this line"), fingerprints }] : [];
}

/** One line to paste for each root cause that blocks. */
export function howToApprove(changes: readonly ChangeReport[]): Plain[] {
  const byCause = groupBy(changes, (change) => change.rootCauses[0] ?? change.renamedFrom ?? change.address);
  const causes = [...byCause]
    .map(([cause, group]) => ({ cause, fingerprints: fingerprintsToApprove(group) }))
    .filter(({ fingerprints }) => fingerprints.length > 0);
  const fenced = causes.filter(({ fingerprints }) => causes.length === 1 || fingerprints.length > MAX_IN_A_CELL);
  const rows = causes
    .filter(({ fingerprints }) => causes.length > 1 && fingerprints.length <= MAX_IN_A_CELL)
    .map(({ cause, fingerprints }) => [[code(cause)], [code(approvalLine(fingerprints))]]);
  return [
    ...fenced.map(({ cause, fingerprints }): Plain => {
      const what = causes.length > 1 ? line`this line for ${code(cause)}` : "this line";
      return { kind: "approval", line: intro(what), fingerprints };
    }),
    ...(rows.length > 0 ? [paragraph(intro("the line for each cause"))] : []),
    ...table(["Cause", "Line to paste"], rows),
  ];
}
