import { forgeAccess } from "./forge.ts";
import { fromEnvironment, kebabCase, parseRerunSettings, parseSettings, unlessBlank } from "./settings.ts";
import type { Environment, ForgeSettings, Settings } from "./settings.ts";

function label(key: string): string {
  if (key === "githubTimeout") return "PLANSIFT_GITHUB_TIMEOUT";
  if (key === "repo") return "GITHUB_REPOSITORY";
  if (key === "varFiles") return "var-file";
  return key === "planFiles" ? "plan-file" : kebabCase(key);
}

function accessOf(input: (name: string) => string | undefined, env: Environment): ReturnType<typeof forgeAccess> {
  const given = { forge: input("forge"), apiUrl: input("api-url"), prNumber: input("pr-number") };
  return forgeAccess({ ...given, repo: unlessBlank(env.GITHUB_REPOSITORY) }, env, input("github-token"));
}

/** The settings that the action's inputs give. */
export function readInputs(getInput: (name: string) => string, env: Environment): Settings {
  const input = (name: string): string | undefined => unlessBlank(getInput(name));
  const lines = (name: string): string[] =>
    getInput(name)
      .split("\n")
      .flatMap((line) => unlessBlank(line) ?? []);
  const raw = {
    planFiles: lines("plan-file"),
    planName: input("plan-name"),
    expectedPlans: input("expected-plans"),
    workingDirectory: input("working-directory"),
    terraformCommand: input("terraform-command"),
    configFile: input("config-file"),
    baseRef: input("base-ref"),
    varFiles: input("var-file") === undefined ? undefined : lines("var-file"),
    workspace: input("workspace") ?? unlessBlank(env.TF_WORKSPACE),
    baseline: input("baseline") === undefined ? undefined : lines("baseline"),
    history: input("history") === undefined ? undefined : lines("history"),
    approve: lines("approve"),
    failOn: input("fail-on"),
    comment: input("comment"),
    suggestions: input("suggestions"),
    labels: input("labels"),
    commentKey: input("comment-key"),
    issue: input("issue"),
    ...accessOf(input, env),
  };
  const settings = parseSettings({ ...raw, ...fromEnvironment(env) }, label);
  const { GITHUB_SERVER_URL: server = "https://github.com", GITHUB_RUN_ID: run } = env;
  const reportUrl = run && raw.repo ? `${server}/${raw.repo}/actions/runs/${run}` : undefined;
  return { ...settings, appliedPlan: input("applied-plan"), wholeReport: "report-file", reportUrl };
}

/** Any of these shows that the step is meant to read a plan, so a `plan-file` that came out empty must fail. */
const OF_PLANS = [
  "plan-file",
  "plan-name",
  "expected-plans",
  "working-directory",
  "terraform-command",
  "var-file",
  "workspace",
  "baseline",
  "history",
  "applied-plan",
];

/** The settings of a step that answers a comment. Undefined for one that reads plans. */
export function readRerunInputs(getInput: (name: string) => string, env: Environment): ForgeSettings | undefined {
  const input = (name: string): string | undefined => unlessBlank(getInput(name));
  if (env.GITHUB_EVENT_NAME !== "issue_comment" || OF_PLANS.some(input)) return undefined;
  const raw = { configFile: input("config-file"), jobName: input("job-name") };
  return parseRerunSettings({ ...raw, ...accessOf(input, env), ...fromEnvironment(env) }, label);
}
