import { RULE } from "../../messages/rules.ts";
import { entries, textOf } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";
import type { Site } from "../site.ts";

const PRERELEASE = /\d[.-]?(rc|alpha|beta|pre|preview|dev|snapshot|nightly|canary)(?![a-z])/i;

const components = (version: string): string[] => version.replace(/^v(?=\d)/, "").split(/[._-]/);
const isWildcard = (component: string | undefined): boolean => /^[xX*]$/.test(component ?? "");

/** Whether a version satisfies a shorter one, or one that ends in `x`. */
function satisfies(version: string, wanted: string): boolean {
  const [have, want] = [components(version), components(wanted)];
  const fixed = isWildcard(want.at(-1)) ? want.slice(0, -1) : want;
  return (
    fixed.some((component) => /\d/.test(component)) && fixed.every((component, index) => component === have[index])
  );
}

/** The version that really runs, where the provider reports it beside the configured one. */
function runningVersion({ parent }: Site): string | undefined {
  return textOf(
    entries(parent.before).find(
      ([name, value]) => value && /version/.test(String(name)) && /actual|current|running/.test(String(name)),
    )?.[1],
  );
}

export const versionPrefix = defineRule({
  id: "version-prefix",
  compare(site) {
    const [before, after] = [textOf(site.before), textOf(site.after)];
    if (!before || !after || !/version|release/.test(site.name)) return undefined;
    // Each version of a protocol is a choice of its own, and so is a release beside its candidate.
    if (/tls|ssl|protocol/i.test(site.name + before) || PRERELEASE.test(before) !== PRERELEASE.test(after))
      return undefined;
    if (satisfies(before, after)) return "likely";
    if (!satisfies(after, before)) return undefined;
    const running = runningVersion(site);
    if (running !== undefined) return satisfies(running, after) ? "likely" : undefined;
    const added = components(after).slice(components(before).length);
    const isVague = isWildcard(components(before).at(-1)) || added.every((component) => component === "0");
    return isVague ? { strength: "likely", reason: RULE.runningVersion, final: true } : undefined;
  },
});
