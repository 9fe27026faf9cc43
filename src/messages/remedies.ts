import { defineMessages } from "./message.ts";

/** How a summary starts where the change is surely spurious. */
export const ADVICE = defineMessages("advice", {
  write: "In {{block}}, set {{names:codes}} to match the state.",
  reorder: "In {{block}}, write {{names:codes}} in the order that the state has.",
  remove: "In {{block}}, remove {{removed:codes}} to match the state.",
  writeAndRemove: "In {{block}}, set {{names:codes}} and remove {{removed:codes}} to match the state.",
  ignore: "Add {{names:codes}} to `ignore_changes` in {{block}}.",
  importAgain: "Import {{block}} again, so that the provider reads {{names:codes}} again.",
  changeModule: "Look for an input or a version of the module that sets or ignores {{names:codes}}.",
});

/** The same, where the change may be intended. */
export const IF_UNINTENDED = defineMessages("if-unintended", {
  write: "If this change is not intended, set {{names:codes}} in {{block}} to match the state.",
  reorder: "If this change is not intended, write {{names:codes}} in {{block}} in the order that the state has.",
  remove: "If this change is not intended, remove {{removed:codes}} from {{block}}.",
  writeAndRemove: "If this change is not intended, set {{names:codes}} and remove {{removed:codes}} in {{block}}.",
  ignore: "If this change is not intended, add {{names:codes}} to `ignore_changes` in {{block}}.",
  importAgain: "If this change is not intended, import {{block}} again, so that the provider reads {{names:codes}}.",
  changeModule:
    "If this change is not intended, look for a module input or version that sets or ignores {{names:codes}}.",
});

export const EDIT = defineMessages("edit", {
  unsafe: "Check this edit before you use it.",
  fromVariable: "{{argument}} comes from the variable {{name}}, so make the edit there.",
  fromLocal: "{{argument}} comes from the local {{name}}, so make the edit there.",
  fromInput: "{{argument}} comes from the input {{name}} of {{call}}, so make the edit there.",
  fromReferences: "{{argument}} now comes from {{references:codes}}. To keep it that way, make the edit there.",
  setAt: "The value is set at {{place}}, so make the edit there.",
  wrap: "Wrap the expression at {{place}}, so that it keeps its references.",
  perInstance: "The instances have different values of {{names:codes}}, so each gets its own.",
  oneInstance: "The instances have different values of {{names:codes}}, so this is right only for {{address:address}}.",
  secret: "Copy the secret in {{names:codes}} from `before` in the plan's JSON, and keep it out of the repository.",
  tooLong: "The value of {{names:codes}} is too long to show, so copy it from `before` in the plan's JSON.",
  empty: "If the provider rejects an empty {{names:codes}}, remove the argument.",
  undoesEdit: "This also undoes a real edit of {{names:codes}}, so make that edit again.",
  downloaded: "The block is in a downloaded module, so use one of its inputs or your own copy of it.",
  notEnough: "You also need a fix for {{names:codes}}.",
  more: "The next plan will show {{count:number}} more to edit.",
  dependsOn: "Remove `depends_on` from {{block}}, so that it is read during plan. What it reads must already exist.",
  moduleDependsOn:
    "Remove `depends_on` from {{block}}, so that its data sources are read during plan. If a resource in it has to wait, pass it a value from what it waits for.",
  rightArgument:
    "In {{block}}, move the ids from {{wrong}} to {{right}}, and remove {{wrong}}. The provider reads ids back only into {{right}}, so every plan would replace the resource again.",
});

export const MOVED = defineMessages("moved", {
  add: {
    one: "Add this `moved` block to the root module, so that Terraform keeps the resource.",
    other: "Add these `moved` blocks to the root module, so that Terraform keeps the resources.",
  },
  thenAdd: { one: "Then add this block to the root module.", other: "Then add these blocks to the root module." },
  addToModule: "Add this `moved` block to {{file}}, so that every caller of that module keeps its resources.",
  wrongTarget: "Delete the `moved` block that leads to {{targets:addresses}}, which is not in the configuration.",
  secretKey:
    "Write a `moved` block for each instance, such as from {{from:address}} to {{to:address}}. The blocks are not shown, because a key is secret.",
  oldTerraform: "Use `state mv`, because Terraform before 1.1 has no `moved` blocks.",
  addressInUse:
    "Use `state mv`, because a `moved` block cannot move from or to an address that stays in use. If a new address is taken, first move that resource to a spare one.",
  run: "Run {{command}}.",
  runMore: "Do the same for {{count:number}} more.",
  otherType:
    "Remove {{from:address}} from the state without destroying it, and import it as {{to:address}}. Few providers let a `moved` block change the type. Check the import id in the provider's docs.",
  forEach:
    "In {{block}}, replace `count` with {{forEach}}, and {{old}} with {{fresh}}. Terraform cannot move between the indexes of one `count`. Use the new keys wherever the indexes are used.",
  moreKeys: "Continue that map with an entry for each {{path}}.",
  otherCalls: "Other calls of that module need `moved` blocks too, and their next plans will show them.",
  stillDestroyed: {
    one: "{{all:addresses}} is no longer in the configuration, and will still be destroyed.",
    other: "{{all:addresses}} are no longer in the configuration, and will still be destroyed.",
  },
  onlyIfSame: {
    one: "Do this only if it is meant to be the same resource.",
    other: "Do this only if they are meant to be the same resources.",
  },
  changeStays: "The change of {{names:codes}} stays in the plan.",
});

export const REMEDY = defineMessages("remedy", {
  repair: {
    one: "Write the planned {{names:codes}} into the state of {{address:address}}.",
    other: "Write the planned {{names:codes}} into the state of {{count:number}} instances.",
  },
  repairIfTrue: {
    one: "If the real resource already has the planned {{names:codes}}, write that into the state of {{address:address}}.",
    other: "If these {{count:number}} resources already have the planned {{names:codes}}, write that into the state.",
  },
  importFirst: "It is not in the state yet, so run {{command}} first and plan again.",
  backsUp: "Run this with the plan's workspace selected. It saves a backup first, and stops if the state has changed.",
  ignoreHides: "This also hides real changes from now on.",
  ignoreHidesEdit: "This also hides real changes, such as the edit of {{names:codes}} in this plan.",
  keepLifecycle: "Keep what its `lifecycle` block already has.",
  recompressed:
    "Only the compression differs, because OpenTofu 1.13 changed `base64gzip`. Planning with the version that wrote the state also avoids the change.",
  upgradeBeforeImport: "If an earlier import left the value empty, upgrade the provider first.",
  importSteps:
    "Look up the import id in the provider's docs, and save a backup with {{pull}}. Then run {{remove}} and {{add}} for {{address:address}}, with no apply in between.",
  importOthers: "Do the same for the other instances.",
  importLoses: "The real resource stays, but the state loses what the API does not return, such as passwords.",
  changeOutside:
    "To keep {{block}}, change {{names:codes}} outside Terraform with {{commands:codes}}, which works in place. Check that the service allows this change. Keep the new configuration, and plan again afterwards.",
  changeModule: "Look for an input or a version of the module that avoids the replacement.",
  downloaded:
    "{{block}} is in a downloaded module, where {{init}} can undo an edit. If the module offers neither, ask its authors or use your own copy.",
  upgradeInPlace: "Upgrade the {{name}} provider, which makes this change in place from {{version:word}} on.",
  upgrade: "Upgrade the {{name}} provider, which no longer plans this change from {{version:word}} on.",
  mayUpdateInPlace:
    "Upgrading the {{name}} provider from {{locked:word}} to {{version:word}} may avoid this replacement. Its changelog says that {{type}} can then update {{names:codes}} in place.",
  mayBeFixed:
    "Upgrading the {{name}} provider from {{locked:word}} to {{version:word}} may avoid this change. Its changelog has a fix for {{names:codes}} of {{type}}.",
  requireVersion: "Require that version, and run {{init}}.",
  requireIfOlder: "If yours is older, require that version and run {{init}}.",
  majorVersion: "It is a new major version, so read its upgrade guide first.",
  downgrade:
    "Pin the {{name}} provider below {{version:word}}, which introduced this change, and run {{init}}. That fails if a later version has already upgraded the state.",
});

/** Why `plansift fix` does not apply a remedy unasked. */
export const DOUBT = defineMessages("doubt", {
  byHand: "This has to be done by hand.",
  unproven: "plansift could not confirm that the change is spurious.",
  notSame: "plansift could not confirm that these are the same resources.",
  needsPlan: "Only the next plan can show whether the value really changes.",
  wholeProvider: "This changes the provider for every resource.",
  hidesChanges: "`ignore_changes` hides real changes too.",
  undoesEdit: "This would undo a real edit.",
  stale: "The source was edited after the plan was made. Plan again.",
  unevaluated: "plansift could not evaluate the source with this edit.",
  notStored: "plansift could not confirm that the edit gives the value in the state.",
  dropsReference: "The argument would no longer read {{reference}}.",
  alsoChanges: "The edit would also change {{name}} of {{block}}.",
  alsoChangesInstance: "The edit would also change {{name}} of another instance of {{block}}.",
  sharedModule: "The edit would also change other calls of the module.",
  unevaluatedThere: "{{other:message}} plansift could not evaluate the edit there.",
  changesThere: "{{other:message}} There, the edit may also change {{name}} of {{block}}.",
  otherBlocks: "{{other:message}} It may need other `moved` blocks there.",
  importedTwice: "{{other:message}} The `import` block for {{plan}} would import the same resource there.",
});

/** Where else a plan's code is used. */
export const SHARED = defineMessages("shared", {
  varFile: "The same code is also planned with {{file}}.",
  noVarFile: "The same code can also be planned with no var-file.",
  variables: "The same code can also be planned with other values of {{names:codes}}.",
  workspace: "The same code is also planned in another workspace.",
  root: "The same code may also be used by the root module {{folder}}.",
  rootWithFile: "The same code may also be used by the root module {{folder}} with {{file}}.",
  unit: "The same code may also be used by the unit {{folder}}.",
  anyUnit: "The same code may also be used by another Terragrunt unit.",
});
