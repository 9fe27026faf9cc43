import { defineMessages } from "./message.ts";

export const REPORT = defineMessages("report", {
  valueChanges: "Its value really changes.",
  attributeChanges: "{{path}} really changes.",
  forcesReplacement: "{{path}} really changes, which forces the replacement.",
  sharedFix: "The fix for {{address:address}} covers this one too.",
  oldObjectStays: "The old object leaves the state, and is not destroyed.",
  changesOutputs: {
    one: "It changes the output {{names:codes}}, so other states may change after the apply.",
    other: "It changes the outputs {{names:codes}}, so other states may change after the apply.",
  },
  statement: "{{effect}} on {{resources:codes}}",

  deferred:
    "Terraform deferred {{count:number}} of its changes to a later plan. plansift has not checked what is deferred.",
  targeted: "It was planned with `-target` or `-exclude`, so other changes may be waiting.",
  invokes: {
    one: "It invokes 1 provider action, whose effects are not judged here.",
    other: "It invokes {{count:number}} provider actions, whose effects are not judged here.",
  },
  stream:
    "It is the stream of `plan -json`, which has no values. No change can be shown to be spurious, and an update that destroys data is not seen.",
  text: "It was read from text, which has less detail than a saved plan. Few values are shown, because text does not say which ones are copies of a secret.",
  passJson: "For a full report, run {{plan}}, then {{show}}, and pass that file.",
  uncounted:
    "The `show` command of Terraform 0.11 prints no `Plan:` line, so plansift cannot tell whether it is cut off. The output of `plan` has one.",
  staleSource:
    "The `.tf` files that were found are not the ones that were planned, so the plan was judged without them. Set `working-directory` to the folder in which it was made.",
  missingSource:
    "The source of {{modules:codes}} is missing or is not what was planned, so the plan was judged without it. Run plansift where the plan was made, after `init`.",
  unreadable: {
    one: "{{files:codes}} cannot be read, so the plan was judged without it.",
    other: "{{files:codes}} cannot be read, so the plan was judged without them.",
  },
  tooLarge: {
    one: "{{files:codes}} is larger than 8 MiB, so the plan was judged without it.",
    other: "{{files:codes}} are each larger than 8 MiB, so the plan was judged without them.",
  },
  unparsed: {
    one: "{{files:codes}} could not be parsed, so the plan was judged without it.",
    other: "{{files:codes}} could not be parsed, so the plan was judged without them.",
  },
});

export const SAVED = defineMessages("saved", {
  version: "It is a saved report of version {{version:number}}, and this plansift reads version 1.",
  tooManyPlans: "It is a saved report of more than {{max:number}} plans. Save one report for each plan.",
  tooManyValues: "It is a saved report, but {{field}} holds more than {{max:number}} values.",
  badField: "It is a saved report, but {{field}} is missing or has a value that this release does not know.",
  noName: "It is a saved report, but {{field}} has no usable name.",
  noPlan: "It is a saved report that holds no plan. If there is nothing to plan, set `expected-plans` to `none`.",
  keepsNames:
    "It is a saved report, whose plans keep their names. Set `plan-name` in the job that saves it, and not here.",
  noSnippet: "The snippet is left out, since this report may come from a fork. See the job that made the plan.",
  noFingerprint:
    "Its saved report has no fingerprint of this object alone, so it cannot be approved. Plan again with this release.",
});
