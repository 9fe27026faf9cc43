import type { Remote } from "../base/remote.ts";
import type { Message } from "../messages/message.ts";
import type { Limit } from "../render/fit.ts";
import type { PlanReport, Report } from "../report/schema.ts";
import type { ApprovalPolicy } from "../settings/config/schema.ts";
import type { Environment, ForgeSettings } from "../settings/settings.ts";

export interface Person {
  readonly id: number;
  readonly login: string;
  readonly isBot: boolean;
}

export interface Comment {
  readonly id: number;
  readonly body: string;
  readonly url: string;
  /** Undefined if the account is gone. */
  readonly author: Person | undefined;
  /** It may have changed since it was posted. */
  readonly isEdited: boolean;
  /** Someone has folded it away. */
  readonly isHidden?: boolean;
  /** The app that posted it for its author. */
  readonly app?: string | undefined;
  /** Its name in the forge's GraphQL API. */
  readonly nodeId?: string;
}

/** A failed request throws an error that `statusOf` can read. */
export interface Comments {
  /** All of them, oldest first. */
  list(pull: number): Promise<Comment[]>;
  create(pull: number, body: string): Promise<Comment>;
  update(pull: number, id: number, body: string): Promise<void>;
  delete(pull: number, id: number): Promise<void>;
  /** The login under which the token writes. */
  ownLogin(): Promise<string>;
}

/** A pull request's labels, by name. A failed request throws an error that `statusOf` can read. */
export interface Labels {
  list(pull: number): Promise<string[]>;
  /** Creates the label if the repository lacks it. The colour is six hex digits. */
  add(pull: number, name: string, colour: string): Promise<void>;
  remove(pull: number, name: string): Promise<void>;
  /** Names the permission that these need. */
  readonly whyRefused: Message;
}

export interface Issue {
  readonly number: number;
  readonly body: string;
  readonly url: string;
  /** A login. Undefined if the account is gone. */
  readonly author: string | undefined;
}

/** A failed request throws an error that `statusOf` can read. */
export interface Issues {
  /** At least those of the token's account, and no pull request. */
  listOpen(): Promise<Issue[]>;
  create(title: string, body: string): Promise<Issue>;
  update(issue: number, body: string): Promise<void>;
  close(issue: number): Promise<void>;
  comment(issue: number, body: string): Promise<void>;
  /** The branch whose runs keep issues. */
  defaultBranch(): Promise<string>;
  /** Names the permission that is needed. */
  whyRefused(answer: { status: number }): Message;
}

export interface Pull {
  readonly author: string;
  /** Its head, and its test merge if it has one. */
  readonly tips: readonly string[];
}

export interface Pulls {
  get(pull: number): Promise<Pull>;
  /** Their hashes, oldest first. */
  commits(pull: number): Promise<string[]>;
}

/** Each gives its objection, or undefined if it has none. What cannot be verified is an objection, so none throws. */
export interface Approvers {
  /** `names` are the config file's approvers, without the `@`. */
  whyNotAllowed(person: Person, names: readonly string[] | undefined): Promise<Message | undefined>;
  /** For an edited comment: others may be able to edit it, and so put an approval in its author's mouth. */
  whyTampered(comment: Comment, pull: number): Promise<Message | undefined>;
}

/** How the forge's Markdown differs from GitHub's. */
export interface Dialect {
  /** Of a comment, without its marker. */
  readonly limit: Limit;
  /** Makes GitHub's Markdown safe to post here. `limit` must leave room for what it adds. */
  readonly adapt?: (markdown: string) => string;
  /** A test of whether an offset lies in a kind of quote that GitHub lacks. */
  readonly quotedIn?: (markdown: string) => (offset: number) => boolean;
}

export type Log = (level: "info" | "warning", message: Message) => void;

/** Throws an InputError if the plan was made from a commit that its branch has left behind. */
export type AgeCheck = (plan: PlanReport, folders: readonly string[]) => Promise<void>;

/** One repository's requests and answers. Nothing is asked until a method is called. A forge omits what it lacks. */
export interface Forge {
  readonly comments: Comments;
  readonly issues: Issues;
  readonly pulls: Pulls;
  readonly approvers: Approvers;
  readonly labels: Labels;
  /** The base, and the files of a commit. */
  readonly remote: Remote;
  readonly dialect: Dialect;
  /** Where links to the source start. */
  readonly sourceUrl: string | undefined;

  /** Why a request failed, and the fix. The server's own words are not repeated, as they could echo the token. */
  whyUnread(error: unknown): Message;
  whyNotPosted(error: unknown, pull: number): Message;
  /** Waits before a write is tried again. False if no try or no time is left. */
  beforeRetry(retriesSoFar: number): Promise<boolean>;

  /** The pull request to comment on, where the settings name none. */
  findPull?(): Promise<number | undefined>;
  /** Other pull requests whose approvals count, such as those that a push merged. */
  otherPulls?(): AsyncIterable<number>;
  /** Where to approve, given the pull requests that were read. */
  directions?(pulls: readonly number[], policy: ApprovalPolicy): Message[];
  /** Makes the pull request's suggestions those of the report. Says what was refused, and never throws. */
  suggest?(report: Report): Promise<Message[]>;
  readonly checkAge?: AgeCheck;
  /** Runs the gate again if the job's event is a comment that gives or withdraws an approval. */
  answerComment?(log: Log): Promise<void>;
}

/** The settings already hold the pull request and head that the CI names, and the token for `apiUrl`. */
export type ForgeFactory = (settings: ForgeSettings, env: Environment) => Forge;
