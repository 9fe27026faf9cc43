import { defineMessages } from "./message.ts";

export const INPUT = defineMessages("input", {
  tooDeep: "It nests values more than {{max:number}} levels deep. Flatten that value, or store it as a string.",
});
