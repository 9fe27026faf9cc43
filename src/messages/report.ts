import { defineMessages } from "./message.ts";

export const REPORT = defineMessages("report", {
  valueChanges: "Its value really changes.",
  attributeChanges: "{{path}} really changes.",
  forcesReplacement: "{{path}} really changes, which forces the replacement.",
  sharedFix: "The fix for {{address:address}} covers this one too.",
});
