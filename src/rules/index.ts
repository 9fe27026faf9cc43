import { arnVsIdOrName } from "./arn-vs-id-or-name.ts";
import { attributeMigration } from "./attribute-migration.ts";
import { azureLocation } from "./azure-location.ts";
import { createOnlyAttribute } from "./create-only-attribute.ts";
import { defaultBlockVsAbsent } from "./default-block-vs-absent.ts";
import { dnsForm } from "./dns-form.ts";
import { duration } from "./duration.ts";
import { encodingOrHash } from "./encoding-or-hash.ts";
import { enumAlias } from "./enum-alias.ts";
import { gcpProjectNumber } from "./gcp-project-number.ts";
import { gcpSelfLink } from "./gcp-self-link.ts";
import { iamPolicy } from "./iam-policy.ts";
import { ipForm } from "./ip-form.ts";
import { jsonEmbeddedDefaults } from "./json-embedded-defaults.ts";
import { jsonFormatting } from "./json-formatting.ts";
import { kmsAliasVsKey } from "./kms-alias-vs-key.ts";
import { letterCase } from "./letter-case.ts";
import { lineEndings } from "./line-endings.ts";
import { localeSpelling } from "./locale-spelling.ts";
import { lostAtRefresh } from "./lost-at-refresh.ts";
import { nullVsDefault } from "./null-vs-default.ts";
import { nullVsEmpty } from "./null-vs-empty.ts";
import { numberVsString } from "./number-vs-string.ts";
import { quantity } from "./quantity.ts";
import { resolvedReference } from "./resolved-reference.ts";
import type { Rule } from "./rule.ts";
import { serverAddedElements } from "./server-added-elements.ts";
import { sqlFormatting } from "./sql-formatting.ts";
import { storedResult } from "./stored-result.ts";
import { tagsVsTagsAll } from "./tags-vs-tags-all.ts";
import { timestamp } from "./timestamp.ts";
import { trailingSlash } from "./trailing-slash.ts";
import { unorderedCollection } from "./unordered-collection.ts";
import { versionPrefix } from "./version-prefix.ts";
import { xmlFormatting } from "./xml-formatting.ts";
import { yamlFormatting } from "./yaml-formatting.ts";

/**
 * Of two rules with the same standing, the earlier one explains the difference.
 * Canonical forms chain in this order, and the first rule that can open a string reads it.
 */
export const RULES: readonly Rule[] = [
  storedResult,
  tagsVsTagsAll,
  nullVsEmpty,
  lostAtRefresh,
  createOnlyAttribute,
  attributeMigration,
  serverAddedElements,
  nullVsDefault,
  defaultBlockVsAbsent,
  iamPolicy,
  unorderedCollection,
  jsonFormatting,
  jsonEmbeddedDefaults,
  yamlFormatting,
  encodingOrHash,
  lineEndings,
  sqlFormatting,
  xmlFormatting,
  enumAlias,
  azureLocation,
  localeSpelling,
  timestamp,
  ipForm,
  duration,
  quantity,
  numberVsString,
  versionPrefix,
  dnsForm,
  trailingSlash,
  letterCase,
  arnVsIdOrName,
  kmsAliasVsKey,
  gcpSelfLink,
  gcpProjectNumber,
  resolvedReference,
];
