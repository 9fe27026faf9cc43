import { defineMessages } from "./message.ts";

export const INPUT = defineMessages("input", {
  tooLarge:
    "It is larger than the {{max:number}} MiB that can be read. Split the configuration into smaller root modules, or save each plan in its own file.",
  tooLargeUnpacked:
    "It is larger, once unpacked, than the {{max:number}} MiB that can be read. Split the configuration into smaller root modules, or save each plan in its own file.",
  damagedGzip: "Its gzip data is cut off or damaged. Check that the step that writes it finished.",
  noFile:
    "There is no such file. Check the path, and that an earlier step runs `terraform show -json tfplan > plan.json`.",
  folder: "This is a folder. Name the plan file in it, which `terraform show -json tfplan > plan.json` writes.",
  denied: "Permission to read the file was denied. Make it readable for the user that runs this step.",
  noMatch:
    "No file matches this pattern. Check it, and that an earlier step writes the plans or downloads the reports. If there is nothing to plan, set `expected-plans` to `none`.",
  noStdin: "An action has no standard input. Name the file that `terraform show -json tfplan > plan.json` writes.",
  unread: "The file could not be read ({{cause:word}}). Check the path and its permissions.",
  reportTooLarge:
    "It is a saved report of more than {{mib:number}} MiB or {{millions:number}} million values. Save one report for each plan.",
  damagedReport: "It is a saved report whose JSON is cut off or damaged.",
  makeReport: "Run the job that saves it again, with the same release of plansift as this one.",
  makePlan: "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`.",
  empty: "It is empty, so the step that writes it probably failed.",
  unknownFormat: "It is neither text, gzip nor a binary plan. If it is an archive, unpack it.",
  noPlan:
    "It holds no plan, as JSON or as Terraform prints it. Check that it is the right file, and that the step that writes it worked.",
  damagedJson: "Its JSON is cut off or damaged. Check that the step that writes it finished.",
  list: "It is a JSON list, not a plan. If it lists plans, pass them through `jq -c '.[]'`.",
  encrypted: "It is an encrypted OpenTofu file. Run `tofu show -json tfplan > plan.json` with the key.",
  remote:
    "It only points to a run in HCP Terraform. Log in there, run `terraform show -json tfplan > plan.json`, and pass that file.",
  stateFile: "It is a state file, not a plan.",
  schemas: "It holds provider schemas, not a plan.",
  validation: "It is the output of `terraform validate`, not a plan.",
  state: "It is state, not a plan: `terraform show -json` was run without a plan file.",
  otherJson: "It is JSON, but not a Terraform plan.",
  twoInCache:
    'Terragrunt\'s cache holds another plan of this name, so it could mean either of {{files:codes}}. Delete the old one, or plan with `-out="$PWD/tfplan"` in the unit.',
  filtered: "The plan is damaged or filtered: the rest of it shows a change that `resource_changes` lacks.",
  badField: "It is a damaged plan: {{field}} is missing or has the wrong type.",
  newerFormat: "Its `format_version` is newer than the 0.x and 1.x that plansift reads. Upgrade plansift.",
  split: "Split the configuration into smaller root modules.",
  memory:
    "It needs more memory than Node.js may use here. Set `NODE_OPTIONS` to {{option}}, or split the configuration into smaller root modules.",
  onePerFile: "Save each plan's JSON alone, in a file of its own.",
  atLine: "At line {{lineNumber:number}}: {{reason:message}}",
  plans: "It holds more than {{max:number}} plans or JSON documents.",
  damagedLog: "The plan in it is cut off or damaged at line {{lineNumber:number}}.",
  saveWhole: "Save the whole output of the plan or, better, its JSON.",
  reformattedStream:
    "Its line {{lineNumber:number}} is from a `plan -json` stream that was reformatted. Save the stream as Terraform prints it or, better, the plan's JSON.",
  tar: "It is a tar archive. Unpack it, and name the plan inside.",
  unknownPrefix:
    "Its line {{lineNumber:number}} holds the `Plan:` line of a plan that was not read, since plansift does not know the prefix on that line. Save the plan's output without that prefix or, better, its JSON.",
  failedPlan: "It shows an error, and no finished plan. Fix the error in that log, and plan again.",
  noCounts: "The plan in it has no `Plan:` line, so it is cut off.",
  wrongCount:
    "Its `Plan:` line counts {{stated:number}} to {{action:word}}, but it lists {{found:number}}, so it is cut off or damaged.",
  commandFailed: "Its line {{lineNumber:number}} says that a command failed. Fix that error, and plan again.",
  commandExited:
    "Its line {{lineNumber:number}} says that a command failed with exit code {{code:word}}. Fix that error, and plan again.",
  unitsFailed:
    "Its line {{lineNumber:number}} says that Terragrunt did not plan every unit. Fix the error in that run, and plan again.",
  values: "Its JSON has more than {{millions:number}} million values.",
  containers: "Its JSON has more than {{millions:number}} million objects and lists.",
  keys: "Its JSON has more than {{millions:number}} million different keys.",
  longNumbers: "Its JSON has more than {{millions:number}} million long numbers.",
  prefixes: "It has more than {{max:number}} different prefixes on its lines.",
  documents: "It has more than {{max:number}} JSON documents.",
  lines: "It has more than {{max:number}} lines.",
  tooDeep: "It nests values more than {{max:number}} levels deep. Flatten that value, or store it as a string.",
});

export const BINARY = defineMessages("binary", {
  noCopy:
    "It is a binary plan, and the temporary copy that `show` needs could not be written ({{cause:word}}). Check `TMPDIR`, or name the plan's own file, unpacked.",
  cutOff:
    "It is a zip file, as a binary plan is, but it is cut off or damaged. Check that the step that writes or downloads it finished, and that nothing treated it as text.",
  otherZip:
    "It is a zip file, but not a binary plan. If it is a downloaded artifact, unpack it and name the plan inside.",
  workflowRun:
    "It is a binary plan. Reading one runs providers, which plansift never does under `workflow_run`, where the file may come from a fork. Run plansift in the job that plans, and pass its `report-file` to this one.",
  fork: "It is a binary plan. Reading one runs providers, and in a fork's pull request those may be a stranger's while the job holds your secrets. If this job made the plan from code that you trust, set `terraform-command`.",
  untrusted:
    "It is a binary plan. Reading one runs providers, and under {{eventName}} those may come from a fork while the job holds your secrets. If this job made the plan from code that you trust, set `terraform-command`.",
  legacy:
    "It is a binary plan of Terraform 0.11 or earlier, which has no JSON output. Run `terraform show -no-color tfplan > plan.txt` with that version, and pass that file.",
  noSuchCommand:
    "It is a binary plan, and `terraform-command` is {{named}}, but no such program was found. Give a name on the `PATH` or the path of an executable file, with no arguments.",
  passJson: "Or run {{save}} where the plan is made, and pass that file.",
  encryptedNoTool: "It is an encrypted plan of {{product:word}}, and {{tool}} is not on the `PATH`.",
  noTool: "It is a binary plan of {{product:word}}, and {{tool}} is not on the `PATH`.",
  noToolsOfVersion:
    "It is a binary plan of Terraform or OpenTofu {{version:word}}, and neither `terraform` nor `tofu` is on the `PATH`.",
  noTools: "It is a binary plan of Terraform or OpenTofu, and neither `terraform` nor `tofu` is on the `PATH`.",
  install: "Install it before this step, or name it in `terraform-command`.",
  otherVersion:
    "This binary plan was made by version {{planned:word}}, but {{command}} runs {{running:word}}, and only the same version can read it. Install {{planned:word}}, or name it in `terraform-command`.",
  needsInitHere:
    "Reading this binary plan needs the providers that it was made with, and the current folder does not have them. Run {{init}} there first, or set `working-directory` to the folder in which it was made.",
  needsInit:
    "Reading this binary plan needs the providers that it was made with, and {{folder}} does not have them. Run {{init}} there first, or set `working-directory` to the folder in which it was made.",
  needsVariable:
    "To read this binary plan, {{show}} needs a variable again, such as one with `const = true`. Give this step what the plan got from `-var` or `-var-file`, in `TF_VAR_` variables or an `.auto.tfvars` file.",
  noEngine: "{{command}} did not find the program that it runs. Install Terraform or OpenTofu before this step.",
  notStarted: "It could not be started ({{cause:word}}). Check that {{version}} works there.",
  killed: "It was ended by {{cause:word}}. Check that the machine has enough memory for it.",
  tooSlow:
    "It was stopped after {{maxSeconds:number}} seconds. To give it longer, run {{save}} where the plan is made, and pass that file.",
  tooLarge: "It printed more than the {{max:number}} MiB that can be read.",
  noJson: "It printed no JSON. Check that it is Terraform, OpenTofu or Terragrunt.",
  noKey:
    "This is an encrypted OpenTofu plan, and {{command}} could not decrypt it. Give this step the key that the plan step has, in `TF_ENCRYPTION`, `TF_VAR_` variables or the key provider's credentials, and check `working-directory`.",
  failed:
    "It failed with exit code {{status:number}}. Its message may hold secrets, so it is left out. Run {{save}} there to see it.",
  ranHere: "To read this binary plan, plansift ran {{show}} in the current folder.",
  ran: "To read this binary plan, plansift ran {{show}} in {{folder}}.",
});
