import { posix } from "node:path";
import type { Base } from "../base/base.ts";
import { blocksNamed, textIn, type Attribute, type Expr } from "../hcl/hcl.ts";
import { code } from "../prose.ts";
import { UNIT_FILE, unitPaths } from "../configuration/load/unit-files.ts";
import { compareAttribute } from "./blocks.ts";
import { both, CONSTANT, type Pair, type Scope } from "./scope.ts";
import { joined, loosely, NOTHING, unknown, type Keys, type Trail } from "./trail.ts";

/** Functions that read the machine, a file or a service. */
const OUTSIDE = /^(get_(env|aws_\w+)|run_cmd|sops_decrypt_file|read_tfvars_file|(template)?file)$/;

function namesKey({ expression }: Attribute, name: string): boolean {
  const objects = expression.kind === "call" && expression.name === "merge" ? expression.parts : [expression];
  return objects.some(
    (one) => one.kind === "object" && one.entries.some(([key]) => key.kind === "literal" && key.value === name),
  );
}

/** A unit's `inputs` and `source`, through its locals and the files that it includes or reads. */
export class Terragrunt {
  readonly #trails = new Map<string, Trail>();
  /** The unit's own file, and then those that it includes. */
  readonly #layers: (string | undefined)[];

  constructor(private readonly base: Base) {
    const own = posix.join(base.folder, UNIT_FILE);
    const file = base.settings.get(own)?.head;
    const included = (file ? blocksNamed(file, "include") : []).map((one) =>
      this.#pathOf(one.attributes.get("path")?.expression),
    );
    this.#layers = [own, ...included.reverse()];
  }

  #pathOf(expr: Expr | undefined): string | undefined {
    return unitPaths(expr, this.base.folder).find((path) => this.base.settings.has(path));
  }

  #attribute(path: string | undefined, block: string | undefined, name: string): Pair<Attribute> {
    return both((side) => {
      const file = this.base.settings.get(path ?? "")?.[side];
      const holders = file && block !== undefined ? blocksNamed(file, block) : [file];
      return holders.map((holder) => holder?.attributes.get(name)).find(Boolean);
    });
  }

  /** What another file gives: `locals.a` or `inputs.a`. */
  #inFile(path: string | undefined, keys: Keys): Trail {
    const [part, name, ...rest] = keys;
    if (
      path === undefined ||
      this.base.settings.get(path)?.isUnclear !== false ||
      (part !== "inputs" && part !== "locals")
    )
      return unknown("It reads a file of Terragrunt's that could not be followed.");
    const key = JSON.stringify([path, keys]);
    // Locals may refer to each other.
    if (this.#trails.has(key)) return this.#trails.get(key) ?? NOTHING;
    this.#trails.set(key, NOTHING);
    const locals = blocksNamed(this.base.settings.get(path)?.head ?? { blocks: [] }, "locals");
    const local = (own: string, inner: Keys): Trail =>
      compareAttribute(this.#attribute(path, "locals", own), inner, this.#scope(path), `The local ${code(own)}`);
    let trail: Trail;
    if (part === "inputs")
      trail = compareAttribute(this.#attribute(path, undefined, part), keys.slice(1), this.#scope(path), "`inputs`");
    else if (typeof name === "string") trail = local(name, rest);
    else
      trail = loosely(joined(locals.flatMap(({ attributes }) => [...attributes.keys()].map((own) => local(own, [])))));
    this.#trails.set(key, trail);
    return trail;
  }

  #scope(path: string): Scope {
    return {
      ...CONSTANT,
      follow: (root, keys) => {
        if (root === "local") return this.#inFile(path, ["locals", ...keys]);
        if (root === "dependency")
          return {
            lookup: { summary: `Its source is unchanged, and it reads ${code(`dependency.${String(keys[0])}`)}.` },
          };
        if (root !== "include") return unknown(`It reads Terragrunt's ${code(root)}, which is not followed.`);
        const file = this.base.settings.get(path)?.head;
        const block = file && blocksNamed(file, "include").find(({ labels }) => (labels[0] ?? keys[0]) === keys[0]);
        return this.#inFile(this.#pathOf(block?.attributes.get("path")?.expression), keys.slice(block?.labels.length));
      },
      outside: (expr, keys) => {
        if (expr.kind !== "call") return undefined;
        if (expr.name === "read_terragrunt_config") return this.#inFile(this.#pathOf(expr.parts[0]), keys);
        return OUTSIDE.test(expr.name)
          ? unknown(`It reads Terragrunt's ${code(expr.name)}, which is not followed.`)
          : undefined;
      },
    };
  }

  /** Whether an `inputs` plainly sets the variable, on either side. */
  sets(name: string): boolean {
    return this.#layers.some((path) =>
      Object.values(this.#attribute(path, undefined, "inputs")).some((one) => one && namesKey(one, name)),
    );
  }

  input(name: string, keys: Keys): Trail {
    const wins = this.#layers.findIndex((path) =>
      Object.values(this.#attribute(path, undefined, "inputs")).every((one) => one && namesKey(one, name)),
    );
    const layers = wins < 0 ? this.#layers : this.#layers.slice(0, wins + 1);
    return joined(layers.map((path) => this.#inFile(path, ["inputs", name, ...keys])));
  }

  /** The two sources of the unit's module, if they differ. */
  upgrade(): Pair<string> | undefined {
    const path = this.#layers.find((own) => this.#attribute(own, "terraform", "source").head);
    const pair = this.#attribute(path, "terraform", "source");
    if (path === undefined || !compareAttribute(pair, [], this.#scope(path), "").edit) return undefined;
    return both((side) => textIn(pair[side]));
  }
}
