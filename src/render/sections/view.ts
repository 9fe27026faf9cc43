import type { ChangeReport, PlanReport } from "../../report/schema.ts";
import type { Cascade } from "../cascade.ts";
import type { ShowPlace } from "../place.ts";

export interface PlanView {
  readonly plan: PlanReport;
  readonly cascades: readonly Cascade[];
  /** The changes that the cascades show, which no later section lists again. */
  readonly told: ReadonlySet<ChangeReport>;
  /** Whether so many plans have changes that each gets little of the page. */
  readonly amongMany: boolean;
  readonly place: ShowPlace;
}
