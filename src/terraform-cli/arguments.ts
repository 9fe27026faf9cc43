import type { Ending, Launch } from "./process.ts";
import type { Terraform } from "./terraform-cli.ts";

const VARIABLES = ["var", "var-file"];
/** `-lock=false` is harmless to a plan, but a state is never written without its lock. */
const SHARED = {
  show: VARIABLES,
  "state pull": VARIABLES,
  "state push": [...VARIABLES, "lock-timeout"],
};
const UNKNOWN_FLAG = /flag\W+provided\W+but\W+not\W+defined/;

export type Verb = keyof typeof SHARED;

/** Those of a plan's arguments that have one of these names, each as `-name=value`. */
function named(names: readonly string[], planArguments: readonly string[]): string[] {
  const rest = [...planArguments];
  const found: string[] = [];
  for (let word; (word = rest.shift()) !== undefined;) {
    const [, name = "", value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (names.includes(name)) found.push(`-${name}=${value ?? rest.shift() ?? ""}`);
  }
  return found;
}

/**
 * Runs a command with those of the plan's arguments that it takes. Only releases that evaluate variables outside a plan
 * take them there. The others refuse the flag before they do anything, and are asked again without it.
 */
export async function runWithArguments(
  terraform: Terraform,
  command: { readonly verb: Verb; readonly args: readonly string[]; readonly planArguments: readonly string[] },
  launch: Launch,
): Promise<Ending> {
  const { verb, args, planArguments } = command;
  const run = (flags: readonly string[]): Promise<Ending> => terraform([...verb.split(" "), ...flags, ...args], launch);
  const all = named(SHARED[verb], planArguments);
  const withoutVariables = all.filter((flag) => named(VARIABLES, [flag]).length === 0);
  const ending = await run(all);
  const isRefused = ending.kind === "exited" && ending.status !== 0 && UNKNOWN_FLAG.test(ending.stderr);
  return isRefused && withoutVariables.length < all.length ? run(withoutVariables) : ending;
}
