import { stringAt } from "../../plan/value.ts";
import { defineRule, type Opinion } from "../rule.ts";
import { bothTexts, type Subject } from "../site.ts";

/** A self link or full resource name as its segments, from `projects` on. */
export function relativeName(text: string): string[] {
  return text
    .replace(/^(?:https:)?\/\/[\w.-]+\.googleapis\.com\/(?:[\w.]+\/){0,2}?(?=projects\/)|^\/(?=projects\/)/, "")
    .split("/");
}

/** Whether the part that the short form leaves out is the resource's own project, region and zone. */
function judgeScope({ before }: Subject, omitted: readonly string[]): Opinion {
  const id = relativeName(stringAt(before, "id") ?? "");
  const project = stringAt(before, "project") ?? (id[0] === "projects" ? id[1] : undefined);
  const places = ["zone", "region", "location"].flatMap((name) => stringAt(before, name) ?? []);
  const agreements = omitted.flatMap((segment, index) => {
    const value = omitted[index + 1] ?? "";
    if (segment === "projects" && index === 0)
      return project === undefined || /^\d+$/.test(value) ? undefined : value === project;
    if (!/^(zones|regions|locations)$/.test(segment) || value === "global") return [];
    return places.length === 0 ? undefined : places.some((place) => place === value || place.startsWith(`${value}-`));
  });
  if (agreements.includes(false)) return { strength: "unlikely", final: true };
  return { strength: agreements.includes(undefined) ? "likely" : "proven" };
}

export const gcpSelfLink = defineRule({
  id: "gcp-self-link",
  forSecrets: true,
  providers: ["google"],
  compare(site) {
    const [short, long] =
      bothTexts(site)
        ?.map(relativeName)
        .sort((a, b) => a.length - b.length) ?? [];
    if (!short || long?.[0] !== "projects" || long.length < 2) return undefined;
    // Without a project, a role is a predefined one.
    if (short[0] === "roles") return undefined;
    const omitted = long.slice(0, long.length - short.length);
    if (long.slice(omitted.length).join("/") === short.join("/")) {
      return omitted.length <= 1 ? "proven" : judgeScope(site.subject, omitted);
    }
    // `project/name` and `project/location/name` leave out the words between.
    const values = long.filter((segment) => segment !== "global").filter((_, index) => index % 2 === 1);
    return short.length > 1 && values.join("/") === short.join("/") ? "likely" : undefined;
  },
});
