import { create, destroy, reportOn, UNKNOWN, verdicts } from "../support/plan.ts";

export const said = (...changes) => Object.values(verdicts(reportOn(changes)));
export const disk = (more = {}) => ({ availability_zone: "a", size: 50, ...more });
export const old = (address, values) => destroy(address, { id: `id-${address}`, ...values });
export const fresh = (address, values) => create(address, { id: UNKNOWN, ...values });
