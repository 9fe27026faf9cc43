// Prints, as JSON, what one provider plans for each of its types. generate.js runs it with loopback as its only network.
// Types after the provider's name limit it to those.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settingsFor, startDouble } from "./double.js";
import { Plugin } from "./plugin.js";
import { Probe } from "./probe.js";
import { binaryOf, CURRENT, schemaOf } from "./providers.js";
import { fieldsOf, isHuge } from "./schema.js";
import { build } from "./values.js";

const [name, ...only] = process.argv.slice(2);
const { provider, resources } = schemaOf(name, CURRENT[name]);
const { env, config } = settingsFor(name, await startDouble());
// An empty home, so that the provider finds nobody's credentials.
const home = mkdtempSync(join(tmpdir(), "plansift-home-"));
const plugin = new Plugin(binaryOf(name, CURRENT[name]), {
  env: { ...env, HOME: home, TMPDIR: home },
  config: build(
    fieldsOf(provider.block),
    (top) => top === "features",
    (path, { kind, required }) => config[path] ?? (required && kind === "bool" ? false : undefined),
  ),
});

const planned = {};
try {
  await plugin.start();
  for (const [type, { block }] of Object.entries(resources)) {
    if (only.length > 0 && !only.includes(type)) continue;
    const fields = fieldsOf(block);
    // Each probe has its own allowance of crashes.
    const probe = (crashes = 2) => new Probe(plugin, type, fields, crashes);
    const legacy = await probe().isLegacy();
    planned[type] = { legacy };
    if (isHuge(fields)) continue;
    const restarts = plugin.restarts;
    const defaults = await probe(8).defaults(legacy);
    if (defaults) planned[type].defaults = Object.fromEntries(defaults);
    else if (plugin.restarts > restarts) continue;
    planned[type].forcing = await probe().forcing();
    planned[type].likenesses = await probe().likenesses();
    if (plugin.restarts > restarts) console.error(`${type}: made-up values crashed or hung the provider.`);
  }
} finally {
  plugin.stop();
  rmSync(home, { recursive: true });
}
console.log(JSON.stringify(planned));
