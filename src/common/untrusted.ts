/** Why a job's input may be a stranger's: the event that started its workflow, or a pull request from a fork. */
export type Untrusted = "workflow_run" | "pull_request_target" | "issue_comment" | "fork";
