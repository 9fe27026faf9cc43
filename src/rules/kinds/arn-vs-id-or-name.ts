import { RULE } from "../../messages/rules.ts";
import { stringAt } from "../../plan/value.ts";
import { isArmId, isUuid, lastSegment, parseArn, type Arn } from "../forms.ts";
import { defineRule, type Opinion } from "../rule.ts";
import { isOwnName, providerOf } from "../scope.ts";
import { bothTexts, inDocument, type Site } from "../site.ts";

/** `key/1234` is named `1234`, and `alias/data` keeps its kind. */
function isNameOf({ resource }: Arn, name: string): boolean {
  const afterKind = resource.slice(resource.search(/[/:]/) + 1);
  // Secrets Manager ends each ARN with six random characters.
  if (resource.startsWith("secret:") && afterKind.replace(/-\w{6}$/, "") === name) return true;
  return name === resource || (!resource.startsWith("alias/") && [afterKind, lastSegment(resource)].includes(name));
}

/** Names of attributes that refer to another object, which the service then looks up. */
const REFERS = /(^|_)(ids?|arns?|identifier|key|role|profile|cluster|function|definition|groups?|[a-z]+_name)$/;

/** A bare name is looked up in the resource's own region and account. */
function judgeArn(site: Site, arn: Arn, name: string): Opinion {
  const { subject } = site;
  const own = parseArn(stringAt(subject.before, "arn"));
  const region = own?.region ?? stringAt(subject.before, "region");
  const differs = (a: string, b = ""): boolean => a !== "" && b !== "" && a !== "aws" && a !== b;
  if (differs(arn.region, region) || differs(arn.account, own?.account))
    return { strength: "unlikely", reason: RULE.otherAccount, final: true };
  if (inDocument(site)) return { strength: "unlikely" };
  const isResolved = /^aws(cc)?$/.test(providerOf(subject.type)) && REFERS.test(site.name);
  return { strength: isResolved && (isUuid(name) || (own !== undefined && own.account !== "")) ? "proven" : "likely" };
}

/** A bucket is the same with or without the scheme of its store. */
const withoutScheme = (text: string): string => text.replace(/^(s3[an]?|gs):\/\//, "");

function judgeForms(site: Site, long: string, short: string): Opinion | undefined {
  const arn = parseArn(long);
  if (arn) {
    if (long === `${short}:*` || (arn.resource === "root" && arn.account === short)) return { strength: "likely" };
    return isNameOf(arn, short) ? judgeArn(site, arn, short) : undefined;
  }
  if (isArmId(long) && isArmId(short) && long.toLowerCase().endsWith(short.toLowerCase()))
    return { strength: "likely" };
  const isItsName = isArmId(long)
    ? lastSegment(long).toLowerCase() === short.toLowerCase()
    : isUuid(short) && lastSegment(long) === short;
  if (isItsName || withoutScheme(long) === withoutScheme(short)) return { strength: "likely" };
  // `project:instance` against `instance`. It may as well be another name.
  return site.forces && (long.endsWith(`:${short}`) || (long.endsWith(`/${short}`) && !isOwnName(site)))
    ? { strength: "unlikely", final: true }
    : undefined;
}

export const arnVsIdOrName = defineRule({
  id: "arn-vs-id-or-name",
  forSecrets: true,
  compare(site) {
    const [short, long] = bothTexts(site)?.toSorted((a, b) => a.length - b.length) ?? [];
    // In a policy, `*` and a bare name are no short forms.
    if (!short || !long || short === "*" || site.documents.at(-1)?.format === "iam-policy") return undefined;
    return judgeForms(site, long, short);
  },
});
