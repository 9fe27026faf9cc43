import { create, destroy, replace } from "../support/plan.ts";
import { UNKNOWN } from "../support/plan.ts";

export const GONE = { action_reason: "delete_because_no_resource_config" };
export const old = (address, bucket, more = {}) => destroy(address, { id: bucket, bucket }, more);
export const fresh = (address, bucket, more = {}) => create(address, { id: UNKNOWN, bucket, ...more });
export const slid = (address, from, to) =>
  replace(address, { id: from, bucket: from }, { id: UNKNOWN, bucket: to }, ["bucket"]);

export const movesOf = ({ changes }) =>
  changes.flatMap(({ remedies }) => remedies.filter(({ kind }) => kind === "moved"));
const stepsIn = (snippet) => [...snippet.matchAll(/^ {2}from = (.*)\n {2}to {3}= (.*)$/gm)].map((one) => one.slice(1));
export const stepsOf = (report) =>
  [...new Set(movesOf(report).flatMap(({ snippet }) => snippet ?? []))].flatMap(stepsIn);
