import { defineMessages } from "./message.ts";

/** Where a change comes from. The comment groups changes by these, so each names the cause and not the change. */
export const ORIGIN = defineMessages("origin", {
  edited: "{{name}} is edited.",
  editedIn: "{{name}} in {{within}} is edited.",
  changedIn: "This pull request changes {{name}} in {{within}}.",
  added: "{{address:address}} is added.",
  removed: "{{address:address}} is removed.",
  removedFrom: "{{address:address}} is removed from {{file}}.",
  blockAdded: "This pull request adds the {{type}} block.",
  blockRemoved: "The {{type}} block is removed from {{file}}.",
  newRoot: "The root module is new.",
  newFolder: "{{folder}} is new.",
  noLongerIgnored: "{{name}} is removed from `ignore_changes`.",
  dataSourceEdited: "This pull request changes the arguments of {{address:address}}.",
  oldResultUnknown: "The plan does not show what it returned before.",
  nowSetOutside: "It now uses {{name}}, which is set outside the repository.",
  nowLookedUp: "It now comes from {{address:address}}, which may not give the value that was meant.",
  unreadAssignment:
    "The old value of {{name}} is still in {{place}}, but no variable gets it now. Check for a rename that is incomplete.",
  droppedAttribute: "{{attribute}} is set, but the type of {{name}} lacks it, so Terraform ignores it.",
  pathMoved: "The value holds `path.module`, which changes with the module's folder.",
  onlyWhitespace: "Only whitespace or line endings change in {{file}}.",
  shifted: "Its values go to another index, so the edit may only shift it. To keep it, use `for_each` over names.",
  removedNothing:
    "The new `removed` block names {{address:address}}, which does not exist. Check its `from` for a typo.",
  readFileEdited: "This pull request edits {{file}}, which {{address:address}} reads.",
  unproven: "plansift could not confirm that this causes the change.",
  anotherCause: "Only one of its causes is from this pull request.",
  partlyEdited: "It follows a change to {{address:address}}, only part of which is from this pull request.",

  upgraded: "{{name}} goes from {{from}} to {{to}}.",
  otherSource: "{{name}} has a new source or version.",
  unitUpgraded: "The unit's module goes from {{from}} to {{to}}.",
  unitOtherSource: "The unit's module has a new source or version.",
  noLockFile:
    "The version constraint on {{name}} is edited, and the old version is not known. Commit `.terraform.lock.hcl`.",
  drifted: "It reverts a change made outside Terraform, or the provider reads the value back differently.",
  deletedOutside: "It was deleted outside Terraform, and is created again.",
  pending: "This pull request does not change the value, so {{name}} would plan this too.",
  deposed: "An earlier apply left it behind, so {{name}} would plan this too.",
  tainted: "It is tainted, so {{name}} would plan this too.",
  notEdited: "The value is not edited.",
  fromDataSource: "It depends on {{address:address}}.",
  setOutside: "It uses {{name}}, which is set outside the repository and may have changed.",

  stateDiffers:
    "The state does not match {{name}}. Check that the plan used the right variables and state, and that {{name}} has been applied.",
  baseGives: "{{name}} gives {{given}} for {{attribute}}, but the state has {{stored}}.",
  planDiffers:
    "The plan does not match the code. Check `workspace` and `var-file`, and that the plan is from this commit.",
  stillDeclared: "It is still in the code. Check whether the plan was made with `-destroy`, or from another commit.",
  notDeclared: "It is in the state, but {{name}} does not declare it.",
  replaceRequested: "The plan was made with `-replace`.",
  rootNotRead: "The root module cannot be read as {{name}} has it, since it lies in a submodule at another commit.",
  rootNotAtBase:
    "{{name}} has no root module in this folder. If the folder was moved, merge the move on its own first.",
  rootNotTracked: "The root module is not in git, so plansift cannot tell what this pull request changes in it.",
  providerMoved: "The provider no longer finds it. The provider's {{setting}} may have changed.",
  maybeEdited: "{{attribute}} may be edited.",
  computed: "The provider computes the value, possibly from an argument that is edited.",
  causeNotShown: "The plan does not show which value causes it, and its arguments may be edited.",
  untraced: "It follows another change, and the plan does not show which.",
  tooManySources: "It follows too many other changes to trace.",
  textPlan: "A text plan has too little detail to be compared with the source. Pass the saved plan.",
  noSource: "The plan's source was not found. Check out the repository, and set `working-directory`.",

  gapFunction: "It depends on {{name}}, which plansift cannot evaluate here.",
  gapSyntax: "It depends on an expression that plansift cannot read.",
  gapError: "It depends on an expression that fails with this plan's variables and state, here or on the base branch.",
  gapLimit: "It depends on an expression that takes too many steps to evaluate.",
  gapFile: "It depends on a file that plansift cannot read, such as one outside the repository.",
  gapVariable:
    "The value of {{name}} on the base branch is not known. If a file sets it, name that file in `var-file`.",
  gapResource: "It depends on a value of {{name:address}} that is not in the plan.",
  gapRoot: "The root module could not be read. Check that it is in the same folder here and on the base branch.",
  gapModule:
    "{{name:address}} could not be read, here or on the base branch. If it is a remote module, run `terraform init` first.",
  gapWorkspace: "It depends on the workspace, which the plan does not name. Set `workspace`.",
});
