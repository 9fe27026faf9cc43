/** Values without which these types refuse any plan. An argument named here is not probed. */
export const SAMPLES = {
  aws_alb_target_group: { port: 80, protocol: "HTTP", vpc_id: "vpc-1" },
  aws_kinesis_firehose_delivery_stream: { destination: "extended_s3", "extended_s3_configuration.role_arn": "abc" },
  aws_kinesis_stream: { shard_count: 1 },
  aws_lambda_function: { handler: "main", runtime: "nodejs22.x" },
  aws_lb_target_group: { port: 80, protocol: "HTTP", vpc_id: "vpc-1" },
  aws_lightsail_instance: { availability_zone: "us-east-1a" },
  aws_workspaces_directory: { directory_id: "d-1" },
  azurerm_mssql_elasticpool: {
    "sku.name": "BasicPool",
    "sku.tier": "Basic",
    "sku.capacity": 50,
    max_size_gb: 4.8828125,
  },
  azurerm_postgresql_flexible_server: { version: "16" },
  azurerm_redis_cache: { sku_name: "Standard", family: "C", capacity: 1 },
  google_compute_firewall: { source_ranges: ["10.0.0.0/8"] },
};
