import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { recorded, ROOT } from "./process.ts";

/** The model-labelled plans that real Terraform made. */
export const recordedCases = (file = "plan.json") =>
  readdirSync(join(ROOT, "test/fixtures/recorded"))
    .filter((name) => existsSync(recorded(name, file)))
    .map((name) => ({
      name,
      text: readFileSync(recorded(name, file), "utf8"),
      expected: JSON.parse(readFileSync(recorded(name, "expected.json"), "utf8")),
    }));

/** The model-labelled differences from public bug reports, each in the smallest plan that could hold it. */
export function reportedCases(file = "reported.jsonl") {
  const rows = readFileSync(join(ROOT, "test/fixtures", file), "utf8")
    .trim()
    .split("\n");
  return rows.map((line) => {
    const { id, type, action, label, stateful, rebuilds = false, real_paths, ...change } = JSON.parse(line);
    const isReplaced = action === "replace";
    const address = `${type}.this`;
    const entry = { address, type, change: { ...change, actions: isReplaced ? ["delete", "create"] : ["update"] } };
    const risky = stateful === null ? null : label !== "real" && (isReplaced ? stateful : rebuilds);
    const text = JSON.stringify({ format_version: "1.2", resource_changes: [entry] });
    return {
      name: id,
      text,
      expected: { resources: { [address]: { verdict: label, stateful, risky, realPaths: real_paths } } },
    };
  });
}

export const labelOf = (change) => (change.deposed ? `${change.address} (deposed ${change.deposed})` : change.address);

/** A line for each label that the report contradicts. A label of null is not judged. */
export function misses(report, expected) {
  const found = [];
  const expect = (holds, what) => holds || found.push(what);
  const agrees = (item, verdict) => (verdict === "uncertain" ? item?.confidence === "low" : item?.verdict === verdict);

  for (const [address, label] of Object.entries(expected.resources ?? {})) {
    const change = report.changes.find((one) => labelOf(one) === address);
    expect(agrees(change, label.verdict), `${address} is not ${label.verdict}`);
    for (const flag of ["risky", "stateful"])
      expect((label[flag] ?? change?.[flag]) === change?.[flag], `${address}: ${flag}`);
    expect(!label.root || change?.rootCauses.includes(label.root), `${address} does not follow ${label.root}`);
    for (const path of label.realPaths ?? []) {
      expect(
        change?.differences.some((one) => one.path === path && one.verdict === "real"),
        `${address} hides ${path}`,
      );
    }
  }
  for (const [name, verdict] of Object.entries(expected.outputs ?? {})) {
    expect(
      agrees(
        report.outputs.find((one) => one.name === name),
        verdict,
      ),
      `output ${name} is not ${verdict}`,
    );
  }
  for (const [address, verdict] of Object.entries(expected.drift ?? {})) {
    expect(
      agrees(
        report.drift.find((one) => one.address === address),
        verdict,
      ),
      `drift of ${address} is not ${verdict}`,
    );
  }
  const swallowed = report.swallowed.map(({ address, path }) => `${address}.${path}`);
  expect(String(swallowed.sort()) === String((expected.swallowed ?? []).toSorted()), `swallowed: ${swallowed}`);
  return found;
}
