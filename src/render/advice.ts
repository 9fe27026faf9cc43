import { groupBy, unique, uniqueBy } from "../common/collections.ts";
import { FINDING, TITLE } from "../messages/comment.ts";
import type { Message } from "../messages/message.ts";
import { fixCommandFor } from "../report/fix-command.ts";
import { BY_JOB } from "../report/queries.ts";
import type { ActionReport, ChangeReport, PlanReport, RemedyReport } from "../report/schema.ts";
import { fold, join, list, paragraph, plain, prose, strong, text, type Block, type Line } from "./blocks.ts";
import { escapePreformatted } from "./escape.ts";
import { firstTime, linkTo, nameOf, type View } from "./view.ts";

const MAX_UNFOLDED_FIXES = 2;
const MAX_UNFOLDED_LINES = 10;

function snippetOf({ kind, snippet }: RemedyReport): Block[] {
  if (snippet === undefined) return [];
  const lines = snippet.trimEnd().split("\n");
  const isExact = lines.every((line) => escapePreformatted(line) === line);
  const block: Block = { kind: "snippet", language: kind === "repair-state" ? "sh" : "hcl", lines };
  return [block, ...paragraph(isExact ? [] : prose(FINDING.escaped))];
}

/** A saved report may hold anything as a link. */
function releaseLink({ releaseUrl: href = "" }: RemedyReport): Line {
  const isRelease = /^https:\/\/github\.com\/hashicorp\/terraform-provider-[a-z-]+\/releases\/tag\/v[\d.]+$/.test(href);
  return isRelease ? [{ style: "text", text: plain(FINDING.releaseNotes), href }] : [];
}

function commandFor({ kind, fix }: RemedyReport, plan: PlanReport): string | undefined {
  // A saved report may hold anything as an address.
  if (fix === undefined || !/^(\w[\w.-]*)?$/.test(fix.address ?? "")) return undefined;
  const address = fix.address ? [kind === "ignore-changes" ? "--ignore-changes" : "--address", fix.address] : [];
  return fixCommandFor(plan, [...(kind === "repair-state" ? ["--state"] : []), ...address]);
}

/** The `moved` blocks of several renames are one thing to paste. */
function joined(remedies: readonly RemedyReport[]): (RemedyReport & { message?: Message })[] {
  const moves = remedies.filter(({ joins }) => joins);
  if (moves.length < 2) return [...remedies];
  const snippet = moves.map((one) => one.snippet).join("\n");
  const fix = moves.every((one) => one.fix && one.fix.address === undefined) ? {} : undefined;
  const all = { kind: "moved", summary: "", message: FINDING.movedBlocks, snippet, fix } as const;
  return [all, ...remedies.filter(({ joins }) => !joins)];
}

/** The best remedy of each change, and in a fold the long snippets and the other remedies. Each is given once. */
export function fixes(changes: readonly ChangeReport[], plan: PlanReport, view: View): Block[] {
  const keyOf = ({ summary, snippet = "", location }: RemedyReport): string =>
    JSON.stringify([plan.name, summary, snippet, snippet === "" ? "" : location]);
  const fresh = (remedies: RemedyReport[]): ReturnType<typeof joined> =>
    joined(remedies.filter((one) => firstTime(view, [keyOf(one)]).length > 0));
  const best = fresh(changes.flatMap(({ remedies }) => remedies.slice(0, 1)));
  const others = fresh(changes.flatMap(({ remedies }) => remedies.slice(1)));
  const [shown, folded]: [Block[][], Block[][]] = [[], []];
  for (const [at, remedy] of [...best, ...others].entries()) {
    const label = strong(at < best.length ? FINDING.fix : FINDING.otherFix);
    const summary = join([prose(remedy.message ?? remedy.summary), releaseLink(remedy), linkTo(view, remedy.location)]);
    const [command, snippet] = [commandFor(remedy, plan), snippetOf(remedy)];
    const needs = command && plan.file === undefined ? prose(FINDING.needsPlan) : [];
    const orRun = command ? paragraph(prose(FINDING.orRun({ command })), needs) : [];
    const isLong = remedy.kind === "repair-state" || (remedy.snippet ?? "").split("\n").length > MAX_UNFOLDED_LINES;
    if (at >= Math.min(best.length, MAX_UNFOLDED_FIXES)) folded.push(paragraph(label, summary), snippet, orRun);
    else if (!isLong) shown.push(paragraph(label, summary), snippet, orRun);
    else if (command) {
      shown.push(paragraph(label, prose(FINDING.run({ command })), needs));
      folded.push(paragraph(summary), remedy.kind === "repair-state" && !view.hasFolds ? [] : snippet);
    } else {
      shown.push(paragraph(label, summary));
      folded.push(snippet);
    }
  }
  return [...shown.flat(), ...fold(TITLE.aboutFix, folded.flat())];
}

type Approvable = (ChangeReport | ActionReport) & Pick<ChangeReport, "approvalCode">;

/** A saved report may hold anything as a code. */
export function codesOf(changes: readonly Approvable[]): string[] {
  const codes = changes.map(({ blocking, fingerprint, approvalCode = fingerprint }) => (blocking ? approvalCode : ""));
  return unique(codes).filter((code): code is string => /^[\da-f]{16}$/.test(code ?? ""));
}

/** Who approved what, and how to approve the rest. Inside a sentence the command is no approval, even if it is copied. */
export function approvals(changes: readonly Approvable[], { inPullRequest }: View): Block[] {
  const approved = changes.filter((one) => one.approved);
  const given = [...groupBy(approved, (one) => JSON.stringify(one.approved)).values()].map((group) => {
    const { by = "", reason, app } = group[0]?.approved ?? {};
    const who = { by, addresses: group.map(nameOf) };
    const byPerson = app === undefined ? FINDING.approved(who) : FINDING.approvedThroughApp({ ...who, app });
    const said = prose(by === BY_JOB ? FINDING.approvedByJob(who) : byPerson);
    return join([said, ...(reason ? [prose(FINDING.reason), text(reason)] : [])]);
  });
  const codes = codesOf(changes);
  const code = codes.join(" ");
  const gated = changes.filter((one) => one.fingerprint && (one.blocking === true || one.approved));
  const count = uniqueBy(gated, ({ fingerprint = "" }) => fingerprint).length;
  const how = inPullRequest
    ? FINDING.comment({ count, command: `/plansift approve ${code}` })
    : FINDING.code({ count, flag: `--approve ${codes.join(",")}` });
  return [...list(given), ...(code === "" ? [] : paragraph(strong(FINDING.accept), prose(how)))];
}
