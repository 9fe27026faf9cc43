import { failCli, runCli } from "./run-cli.ts";

// `runCli` handles the errors of what it prints, and a log that nobody reads changes no verdict.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
// Node's own handler would print the error's message and exit with 1, which means "blocked".
process.on("uncaughtException", (error) => process.exit(failCli(error, process)));
void runCli(process.argv.slice(2), process).then((code) => (process.exitCode = code));
