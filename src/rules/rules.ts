import { arnVsIdOrName } from "./kinds/arn-vs-id-or-name.ts";
import { attributeMigration } from "./kinds/attribute-migration.ts";
import { azureLocation } from "./kinds/azure-location.ts";
import { createOnlyAttribute } from "./kinds/create-only-attribute.ts";
import { defaultBlockVsAbsent } from "./kinds/default-block-vs-absent.ts";
import { dnsForm } from "./kinds/dns-form.ts";
import { duration } from "./kinds/duration.ts";
import { encodingOrHash } from "./kinds/encoding-or-hash.ts";
import { enumAlias } from "./kinds/enum-alias.ts";
import { gcpProjectNumber } from "./kinds/gcp-project-number.ts";
import { gcpSelfLink } from "./kinds/gcp-self-link.ts";
import { iamPolicy } from "./kinds/iam-policy.ts";
import { ipForm } from "./kinds/ip-form.ts";
import { jsonEmbeddedDefaults } from "./kinds/json-embedded-defaults.ts";
import { jsonFormatting } from "./kinds/json-formatting.ts";
import { kmsAliasVsKey } from "./kinds/kms-alias-vs-key.ts";
import { letterCase } from "./kinds/letter-case.ts";
import { lineEndings } from "./kinds/line-endings.ts";
import { localeSpelling } from "./kinds/locale-spelling.ts";
import { lostAtRefresh } from "./kinds/lost-at-refresh.ts";
import { nullVsDefault } from "./kinds/null-vs-default.ts";
import { nullVsEmpty } from "./kinds/null-vs-empty.ts";
import { numberVsString } from "./kinds/number-vs-string.ts";
import { quantity } from "./kinds/quantity.ts";
import { resolvedReference } from "./kinds/resolved-reference.ts";
import type { Rule } from "./rule.ts";
import { samePermissions } from "./kinds/same-permissions.ts";
import { serverAddedElements } from "./kinds/server-added-elements.ts";
import { sizeUnits } from "./kinds/size-units.ts";
import { sqlFormatting } from "./kinds/sql-formatting.ts";
import { storedResult } from "./kinds/stored-result.ts";
import { switchedOff } from "./kinds/switched-off.ts";
import { tagsVsTagsAll } from "./kinds/tags-vs-tags-all.ts";
import { timestamp } from "./kinds/timestamp.ts";
import { trailingSlash } from "./kinds/trailing-slash.ts";
import { unorderedCollection } from "./kinds/unordered-collection.ts";
import { versionPrefix } from "./kinds/version-prefix.ts";
import { xmlFormatting } from "./kinds/xml-formatting.ts";
import { yamlFormatting } from "./kinds/yaml-formatting.ts";

/**
 * Of two rules with the same strength, the earlier one explains the difference.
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
  sizeUnits,
  switchedOff,
  samePermissions,
];
