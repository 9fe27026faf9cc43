import { alternatives } from "../../catalog/pattern.ts";
import type { ResourceChange } from "../../plan/plan.ts";

/** The types by the attribute that their import takes. Many others take a form of their own, or have no import. */
const IMPORTED_BY: Record<string, readonly string[]> = {
  id: [
    "aws_{s3_bucket,dynamodb_table,kms_key,kms_alias,sqs_queue,sns_topic,secretsmanager_secret,ssm_parameter}",
    "aws_{instance,ebs_volume,efs_file_system,eip,vpc,subnet,security_group,route53_zone,cloudfront_distribution}",
    "aws_{iam_role,iam_user,iam_group,iam_policy,iam_instance_profile,cloudwatch_log_group,ecr_repository}",
    "aws_{rds_cluster,docdb_cluster,neptune_cluster,redshift_cluster,db_subnet_group,db_parameter_group}",
    "aws_{elasticache_cluster,elasticache_replication_group,eks_cluster,cognito_user_pool,backup_vault,lb}",
    "aws_{lambda_function,acm_certificate,msk_cluster}",
    "azurerm_{resource_group,storage_account,key_vault,managed_disk,kubernetes_cluster,container_registry}",
    "azurerm_{mssql_server,mssql_database,postgresql_flexible_server,mysql_flexible_server,cosmosdb_account}",
    "azurerm_{virtual_network,subnet,public_ip,dns_zone,redis_cache,log_analytics_workspace}",
    "google_{storage_bucket,bigquery_dataset,bigquery_table,compute_disk,compute_instance,compute_network}",
    "google_{sql_database,kms_key_ring,kms_crypto_key,pubsub_topic,secret_manager_secret,service_account}",
    "google_{container_cluster,dns_managed_zone,redis_instance,artifact_registry_repository}",
  ],
  identifier: ["aws_db_instance"],
  name: ["aws_{kinesis_stream,ecs_cluster}"],
  domain_name: ["aws_{opensearch_domain,elasticsearch_domain}"],
};

/** The attribute whose stored value an `import` block takes as its `id`, where that is known. */
export function importAttribute({ type }: ResourceChange): string | undefined {
  return Object.entries(IMPORTED_BY).find(([, types]) => types.some((one) => alternatives(one).includes(type)))?.[0];
}
