export const repairsOf = ({ changes }) =>
  changes.flatMap(({ remedies }) => remedies.filter(({ kind }) => kind === "repair-state"));
export const snippetsOf = (report) => [...new Set(repairsOf(report).flatMap(({ snippet }) => snippet ?? []))];
export const COMMAND = "plansift fix --state tfplan";
