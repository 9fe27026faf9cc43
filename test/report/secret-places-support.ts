import { gate } from "../../src/gate/gate.ts";
import { render } from "../../src/render/render.ts";
import { reportOn } from "../support/plan.ts";

export const printed = (changes, more) => {
  const report = gate([reportOn(changes, more)], ["risky"]);
  return ["json", "markdown", "text"].map((format) => render(report, format, {})).join("\n");
};
