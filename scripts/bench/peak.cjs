// Loaded into a measured process, to report its peak resident memory in KiB.
const { existsSync, readFileSync, writeSync } = require("node:fs");

// On Linux, maxRSS starts at the size of the parent, which holds the generated plans.
const STATUS = "/proc/self/status";
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : process.resourceUsage().maxRSS;

process.on("exit", () => writeSync(3, String(peak())));
