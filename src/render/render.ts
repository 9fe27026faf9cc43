import type { Report } from "../report/schema.ts";
import { renderGitLabWidget } from "./gitlab-widget.ts";
import { renderJson } from "./json.ts";
import { renderMarkdown } from "./markdown.ts";
import { renderTerminal } from "./terminal.ts";

export interface Look {
  readonly colour: boolean;
  readonly inPullRequest?: boolean;
  /** Where a file of the repository can be seen. */
  readonly sourceUrl: string | undefined;
}

/** Markdown and terminal text say the same: `compose` gives it as blocks, and each has a writer for those. */
export function render(
  report: Report,
  format: "text" | "markdown" | "json" | "gitlab",
  { colour, sourceUrl, inPullRequest = false }: Look,
): string {
  switch (format) {
    case "text":
      return renderTerminal(report, { colour, inPullRequest });
    case "markdown":
      return renderMarkdown(report, { inPullRequest, sourceUrl });
    case "json":
      return renderJson(report);
    case "gitlab":
      return renderGitLabWidget(report);
  }
}
