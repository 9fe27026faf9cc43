import { RULE } from "../../messages/rules.ts";
import { child, textOf } from "../../plan/value.ts";
import { relativeName } from "./gcp-self-link.ts";
import { defineRule } from "../rule.ts";
import { bothTexts } from "../site.ts";

const isNumber = (project: string): boolean => /^\d{6,14}$/.test(project);
const isId = (project: string): boolean => /^[a-z][a-z\d.:-]{4,60}$/.test(project);

export const gcpProjectNumber = defineRule({
  id: "gcp-project-number",
  forSecrets: true,
  providers: ["google"],
  refutes: true,
  compare(site) {
    const sides = (bothTexts(site) ?? []).map((text) => {
      const segments = relativeName(text);
      if (segments[0] === "projects") return { project: segments[1] ?? "", rest: segments.slice(2).join("/") };
      return { project: site.name.includes("project") ? text : "", rest: "" };
    });
    const projects = sides.map(({ project }) => project);
    const [number, id] = [projects.find(isNumber), projects.find(isId)];
    if (number === undefined || id === undefined || sides[0]?.rest !== sides[1]?.rest) return undefined;
    const known = site.subject
      .others("google_project")
      .map((values) => [textOf(child(values, "number")), textOf(child(values, "project_id"))])
      .find(([ownNumber, ownId]) => ownNumber && ownId && (ownNumber === number || ownId === id));
    if (known === undefined) return { strength: "likely", final: true };
    if (known[0] === number && known[1] === id) return { strength: "proven", reason: RULE.sameProject };
    return { strength: "refuted", reason: RULE.otherProject };
  },
});
