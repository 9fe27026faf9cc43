import { parseJsonDocument } from "../plan/json.ts";
import { defineRule } from "./rule.ts";

export const jsonFormatting = defineRule({
  id: "json-formatting",
  summary: "Both sides are the same JSON, laid out differently.",
  mattersWhen: "The bytes themselves are hashed, signed or served.",
  forSecrets: true,
  open: parseJsonDocument,
});
