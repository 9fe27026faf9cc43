import { defineMessages } from "./message.ts";

export const GATE = defineMessages("gate", {
  sameName: "Two plans have this name, in {{files:codes}}. Give each its own `plan-name`, or pass it only once.",
  missingPlan:
    "It is in `expected-plans`, but it is missing. Check that its job ran and saved a report under this name. This run has {{names:codes}}.",

  noOrigins: "Every loss and weakened safeguard blocks, because plansift cannot tell who asked for it.",
  noOriginsIn:
    "Every loss and weakened safeguard in {{plans:codes}} blocks, because plansift cannot tell who asked for it.",
  noBase:
    "There was no base to compare the source with. To give a base, set `base-ref` or `--base-ref` in the job that reads the plan.",
  onlyText:
    "A text plan or a `plan -json` stream has too little detail to be compared with the source. Pass the binary plan, or the output of `terraform show -json`, from a checkout that has the base.",

  noBaseline: "There is no baseline. Set `baseline`, or `--baseline`, to an earlier plan or saved report.",
  needsBaseline: "`fail-on: new` cannot pass without it.",
  badBaseline: "The baseline {{name}} could not be used.",
  erroredBaseline: "Terraform failed part-way.",
  twoBaselines: "Two baselines have the name {{name}}. Save each plan's report under the same `plan-name`.",
  noSuchBaseline: "No baseline has the name {{name}}. Save each plan's report under the same `plan-name`.",

  allowExpired: "The config file's allowance for {{attributes:codes}} does not apply: it expired on {{day}}.",
  allowOmits: "The config file's allowance for {{attributes:codes}} does not apply: it does not name {{paths:codes}}.",
  allowOtherCause:
    "The config file's allowance for {{attributes:codes}} does not apply: the replacement may have another cause.",
  allowUnknown:
    "The config file's allowance for {{attributes:codes}} does not apply: the plan does not show why {{path}} is unknown.",
  allowTooMany:
    "The config file's allowance for {{attributes:codes}} does not apply: this follows too many other changes to check them all.",
  allowFollows:
    "The config file's allowance for {{attributes:codes}} does not apply: this follows from {{address}}, which is not allowed.",

  movesByImport:
    "This looks like a move between states: this plan destroys the object, and {{plan}} imports it as {{address}}.",
  movesByName:
    "This looks like a move between states: this plan destroys the object, and {{plan}} creates one with the same name as {{address}}.",
  movesBySettings:
    "This looks like a move between states: this plan destroys the object, and {{plan}} creates one with the same settings as {{address}}.",
  movesFrom: "This looks like a move between states: {{plan}} destroys it as {{address}}.",
  addRemoved: "To keep the object as it moves between states, add a `removed` block to the root of {{from}}.",
  addRemovedAndImport:
    "To keep the object as it moves between states, add a `removed` block to the root of {{from}}, and an `import` block to that of {{to:codes}}.",
  ambiguousMove: "More than one object could be meant, so no blocks are given.",
  savedMove: "No blocks are given, since a saved report may come from a fork or from an earlier release.",
  cannotRemove:
    "A `removed` block needs Terraform 1.7, and applies to every instance of the resource. If you cannot use one, run `state rm` instead.",
  cannotImport:
    "An `import` block needs Terraform 1.5, and an address with no secret in it. If you cannot use one, run `import` instead.",
  noImportId: "plansift does not know its import id, so no blocks are given. Look it up in the provider's docs.",
  onlyIfSame: "Do so only if it is meant to be the same object.",
  fixWritesBlocks: "`plansift fix` can write them when it is given both plans.",
});
