import { unique } from "../common/collections.ts";
import { InputError } from "../errors.ts";
import type { Commit, Git } from "./git.ts";
import type { Remote, Target } from "./remote.ts";
import { BASE } from "../messages/base.ts";

/** The user named a base that is not there. Unlike a base that cannot be had, it is an error. */
export class NoSuchRef extends InputError {}

export interface Found {
  readonly commit: string;
  /** For sentences: the branch, or the short hash. */
  readonly name: string;
}

/** How many commits the job's own steps may have put on top of what was checked out. */
const MAX_OWN_COMMITS = 20;

const ORIGIN = "refs/remotes/origin/";
const LOCAL = "refs/heads/";

type Branches = ReturnType<Git["branches"]>;

const nameOf = (commit: string, ref: string | undefined): Found => ({
  commit,
  name: ref === undefined || /^[\da-f]{7,}$|[~^@]|HEAD$/i.test(ref) ? commit.slice(0, 7) : ref,
});

function defaultBranch(git: Git, branches: Branches): string {
  const named = branches.get(`${ORIGIN}HEAD`)?.pointsTo;
  if (named?.startsWith(ORIGIN)) return named.slice(ORIGIN.length);
  const among = (names: readonly string[]): string | undefined =>
    [ORIGIN, LOCAL].flatMap((prefix) => names.filter((name) => branches.has(prefix + name)))[0];
  const found = among(["main", "master"]) ?? among([git.setting("init.defaultBranch") ?? ""]);
  if (found === undefined) throw new InputError(BASE.noDefaultBranch);
  return found;
}

/** Finds the commit that the checkout branched from. Nothing is fetched. Each method throws an InputError if it cannot. */
export class Finder {
  readonly #history: readonly Commit[];
  readonly #own: Commit;

  constructor(
    private readonly git: Git,
    private readonly remote: Remote | undefined,
  ) {
    this.#history = git.history(MAX_OWN_COMMITS + 1);
    const [own] = this.#history;
    if (own === undefined) throw new InputError(BASE.noCommit);
    this.#own = own;
  }

  get head(): string {
    return this.#own.sha;
  }

  /** The checkout's commits, from HEAD back to the first that `isIt`, unless a merge on the way brought in other work. */
  #under(isIt: (commit: Commit) => boolean): Commit | undefined {
    const found = this.#history.find((commit) => isIt(commit) || commit.parents.length > 1);
    return found && isIt(found) ? found : undefined;
  }

  #fromGit(commits: readonly string[]): string | undefined {
    const { sha } = this.#own;
    if (commits.length === 0) return undefined;
    if (commits.every((commit) => commit === sha)) return sha;
    return this.git.mergeBase(sha, commits) ?? this.#parentAmong(commits);
  }

  /** A shallow checkout still names the parent that it lacks. */
  #parentAmong(commits: readonly string[]): string | undefined {
    return this.#under(({ parents }) => commits.includes(parents[0] ?? ""))?.parents[0];
  }

  /** The forge does not know the commits that the job has made. */
  #fromForge(ref: string, { head, tip }: Target): Promise<string | undefined> | undefined {
    const known = this.#under(({ sha }) => sha === head || sha === tip) ?? this.#own;
    return this.remote?.mergeBase(ref, known.sha);
  }

  /** A job that pulls the target from a URL gets commits that no branch names, and they would pass for the change's. */
  #holdsOtherWork(base: string, head: string): boolean {
    if (this.#under(({ sha }) => sha === head) || this.git.commitOf(head) === undefined) return false;
    return this.git.countSince(base, this.#own.sha) > this.git.countSince(base, head);
  }

  async ofRef(ref: string): Promise<Found> {
    const commit = this.git.commitOf(ref);
    let found = this.#fromGit(commit === undefined ? [] : [commit]);
    if (found === undefined && this.remote) {
      const target = (await this.remote.target()) ?? {};
      const there = commit ?? ref.replace(/^(refs\/remotes\/)?origin\//, "");
      found = this.#parentAmong([ref]) ?? (await this.#fromForge(there, target));
    }
    if (found !== undefined) return nameOf(found, ref);
    if (commit === undefined) throw new NoSuchRef(BASE.noSuchRef({ ref }));
    throw new InputError(BASE.noMergeBase({ ref }));
  }

  async ofTarget(target: Target): Promise<Found> {
    const { commit, head, merge, tip } = target;
    // The event's base may be older than the test merge.
    const merged = this.#under(({ sha, parents }) => sha === merge || (head !== undefined && parents[1] === head));
    if (merged?.parents[0] !== undefined) return nameOf(merged.parents[0], target.branch);
    if (commit !== undefined && target.isBehindTip && this.#under(({ sha }) => sha === tip))
      return nameOf(commit, undefined);

    const branches = this.git.branches();
    const branch = target.branch ?? (commit === undefined ? defaultBranch(this.git, branches) : undefined);
    if (target.isDefault && branches.get(LOCAL + (branch ?? ""))?.isCurrent) return nameOf(this.#own.sha, branch);
    const held = commit === undefined ? undefined : this.git.commitOf(commit);
    // Any of them may lag behind. A local branch that is checked out holds the change itself.
    const tips = [ORIGIN, LOCAL].flatMap((prefix) => {
      const one = branches.get(prefix + (branch ?? ""));
      return one && !one.isCurrent ? one.commit : [];
    });
    const ref = commit ?? branch ?? "";
    const commits = unique(held === undefined ? tips : [held, ...tips]);
    const local = commit === undefined || held !== undefined ? this.#fromGit(commits) : this.#parentAmong([ref]);
    const found = local ?? (await this.#fromForge(ref, target));
    if (found === undefined) throw new InputError(BASE.noMergeBase({ ref: branch ?? ref }));
    if (head !== undefined && this.#holdsOtherWork(found, head)) throw new InputError(BASE.otherWork);
    return nameOf(found, branch);
  }
}
