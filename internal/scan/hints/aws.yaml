# The keys are described in hints.go.
names: ["{tags.Name}"]
omit: [arn, region, tags_all]

references:
  alarm_names: aws_cloudwatch_metric_alarm
  bucket: aws_s3_bucket
  bucket_name: aws_s3_bucket
  function_name: aws_lambda_function
  key_name: aws_key_pair
  role: aws_iam_role
  s3_bucket: aws_s3_bucket

rewrites:
  # Emulators and private endpoints list a queue under their own host, which the provider does not import.
  - from: '^https?://[^/]+/(\d{12}/[\w.-]+)$'
    to:
      - https://sqs.{provider.region}.amazonaws.com/$1
      - https://sqs.{env.AWS_REGION}.amazonaws.com/$1
      - https://sqs.{env.AWS_DEFAULT_REGION}.amazonaws.com/$1

types:
  aws_acm_certificate:
    names: ["{tags.Name}", "{domain_name}"]
  aws_api_gateway_integration:
    import_ids: ["{rest_api_id}/{resource_id}/{http_method}"]
  aws_api_gateway_integration_response:
    import_ids: ["{rest_api_id}/{resource_id}/{http_method}/{status_code}"]
    details: ["{status_code}"]
  aws_api_gateway_method:
    import_ids: ["{rest_api_id}/{resource_id}/{http_method}"]
    details: ["{http_method}"]
  aws_api_gateway_method_response:
    import_ids: ["{rest_api_id}/{resource_id}/{http_method}/{status_code}"]
    details: ["{status_code}"]
  aws_api_gateway_resource:
    import_ids: ["{rest_api_id}/{id}"]
    names: ["{path}"]
    skip:
      - {when: {path: ^/$}, reason: the root resource comes with its API}
  aws_api_gateway_rest_api:
    exports: [root_resource_id, execution_arn]
  aws_apigatewayv2_api:
    exports: [execution_arn]
  aws_apigatewayv2_route:
    import_ids: ["{api_id}/{id}"]
    details: ["{route_key}"]
  aws_appautoscaling_policy:
    import_ids: ["{service_namespace}/{resource_id}/{scalable_dimension}/{name}"]
    list:
      - {service_namespace: appstream}
      - {service_namespace: cassandra}
      - {service_namespace: comprehend}
      - {service_namespace: custom-resource}
      - {service_namespace: dynamodb}
      - {service_namespace: ec2}
      - {service_namespace: ecs}
      - {service_namespace: elasticache}
      - {service_namespace: elasticmapreduce}
      - {service_namespace: kafka}
      - {service_namespace: lambda}
      - {service_namespace: neptune}
      - {service_namespace: rds}
      - {service_namespace: sagemaker}
      - {service_namespace: workspaces}
  aws_autoscaling_group:
    # They follow from the subnets, and conflict with them.
    omit: [availability_zones]
  aws_cloudfront_distribution:
    exports: [domain_name]
    names: ["{comment}"]
  aws_cloudwatch_event_rule:
    import_ids: ["{event_bus_name}/{name}"]
    skip:
      - {when: {name: ^(AutoScalingManagedRule|DO-NOT-DELETE-)}, reason: an AWS service manages this rule}
  aws_cloudwatch_event_target:
    import_ids: ["{event_bus_name}/{rule}/{target_id}"]
  aws_cloudwatch_log_metric_filter:
    import_ids: ["{log_group_name}:{name}"]
  aws_cloudwatch_log_subscription_filter:
    import_ids: ["{log_group_name}|{name}"]
  aws_config_remediation_configuration:
    parent: aws_config_config_rule
    list: [{config_rule_names: "{name}"}]
  aws_dynamodb_global_secondary_index:
    on_request: aws_dynamodb_table holds its indexes
    import_ids: ["{table_name},{index_name}"]
  aws_dynamodb_table:
    exports: [stream_arn]
  aws_ebs_volume:
    skip:
      - {part_of: aws_instance, same: {id: root_block_device.0.volume_id}, reason: its instance holds the root volume}
  aws_ecr_repository:
    exports: [repository_url]
  aws_ecs_service:
    parent: aws_ecs_cluster
    list: [{cluster: "{name}"}]
    import_ids: ["{cluster}/{name}"]
  aws_ecs_task_definition:
    import_ids: ["{arn}"]
    names: ["{family}"]
  aws_eip:
    exports: [public_ip]
    # These follow from the instance or gateway that uses the address.
    omit: [network_interface]
  aws_iam_group_policy_attachment:
    import_ids: ["{group}/{policy_arn}"]
    details: ["{policy_arn}"]
  aws_iam_role:
    skip:
      - {when: {path: ^/aws-(service-role|reserved)/}, reason: an AWS service manages this role}
  aws_iam_role_policy:
    import_ids: ["{role}:{name}"]
  aws_iam_role_policy_attachment:
    import_ids: ["{role}/{policy_arn}"]
    details: ["{policy_arn}"]
  aws_iam_user_policy_attachment:
    import_ids: ["{user}/{policy_arn}"]
    details: ["{policy_arn}"]
  aws_instance:
    # Both restate subnet_id and vpc_security_group_ids, and conflict with them.
    omit: [primary_network_interface, security_groups]
    owners:
      ebs_block_device: aws_volume_attachment.instance_id
  aws_kms_alias:
    skip:
      - {when: {name: ^alias/aws/}, reason: AWS makes and manages this alias}
  aws_kms_key:
    names: ["{tags.Name}", "{description}"]
    skip:
      - {when: {description: '^Default (master )?key that protects my'}, reason: AWS makes and manages this key}
  aws_lambda_event_source_mapping:
    import_ids: ["{uuid}"]
  aws_lambda_function:
    exports: [invoke_arn, qualified_arn]
  aws_lambda_layer_version:
    import_ids: ["{arn}"]
    names: ["{layer_name}"]
  aws_lambda_permission:
    import_ids: ["{function_name}:{qualifier}/{statement_id}", "{function_name}/{statement_id}"]
    details: ["{statement_id}"]
  aws_lb:
    exports: [dns_name, zone_id]
    omit: [subnet_mapping]
  aws_lb_listener:
    parent: aws_lb
    list: [{load_balancer_arn: "{arn}"}]
    details: ["{port}"]
  aws_lb_listener_rule:
    details: ["{priority}"]
  aws_lb_target_group_attachment:
    import_ids:
      - "{target_group_arn},{target_id},{port},{availability_zone}"
      - "{target_group_arn},{target_id},{port}"
      - "{target_group_arn},{target_id}"
  aws_route:
    import_ids:
      - "{route_table_id}_{destination_cidr_block}"
      - "{route_table_id}_{destination_ipv6_cidr_block}"
      - "{route_table_id}_{destination_prefix_list_id}"
    details: ["{destination_cidr_block}", "{destination_ipv6_cidr_block}"]
    skip:
      - {when: {gateway_id: ^local$}, reason: the local route comes with its table}
      - {when: {origin: ^EnableVgwRoutePropagation$}, reason: a gateway propagates this route}
  aws_route53_record:
    import_ids: ["{zone_id}_{name}_{type}_{set_identifier}", "{zone_id}_{name}_{type}"]
    names: ["{name}_{type}_{set_identifier}", "{name}_{type}"]
    skip:
      - {when: {type: ^SOA$}, reason: the SOA record comes with its zone}
      - {when: {type: ^NS$}, part_of: aws_route53_zone, same: {zone_id: id, name: name}, reason: the name servers come with their zone}
  aws_route53_resolver_rule:
    skip:
      - {when: {id: ^rslvr-autodefined-}, reason: AWS makes and manages this rule}
  aws_route53_resolver_rule_association:
    skip:
      - {when: {id: ^rslvr-autodefined-}, reason: AWS makes and manages this association}
  aws_route53_vpc_association_authorization:
    import_ids: ["{zone_id}:{vpc_id}"]
  aws_route53_zone_association:
    on_request: aws_route53_zone holds its VPCs
    import_ids: ["{zone_id}:{vpc_id}", "{zone_id}:{vpc_id}:{vpc_region}"]
  aws_route_table:
    owners:
      route: aws_route.route_table_id
  aws_route_table_association:
    import_ids: ["{subnet_id}/{route_table_id}", "{gateway_id}/{route_table_id}"]
    skip:
      - {when: {subnet_id: ^$, gateway_id: ^$}, reason: the main table's association comes with its VPC}
  aws_s3_bucket_versioning:
    skip:
      - {when: {versioning_configuration.0.status: '^(Disabled)?$'}, reason: versioning was never enabled}
  aws_s3_directory_bucket:
    skip:
      # An S3-compatible endpoint lists every bucket here. The name of a directory bucket ends in --x-s3.
      - {when: {bucket: '([^3]|[^s]3|[^-]s3|[^x]-s3)$'}, reason: this is a general purpose bucket}
  aws_s3_object:
    on_request: the objects in a bucket are data, and may be millions
    import_ids: ["{bucket}/{key}"]
    names: ["{key}"]
  aws_secretsmanager_secret:
    owners:
      policy: aws_secretsmanager_secret_policy.secret_arn
  aws_secretsmanager_secret_version:
    import_ids: ["{secret_id}|{version_id}"]
  aws_security_group:
    owners:
      egress: aws_vpc_security_group_egress_rule.security_group_id
      ingress: aws_vpc_security_group_ingress_rule.security_group_id
    skip:
      - {when: {name: ^default$}, reason: the default group comes with its VPC}
  aws_sns_topic:
    owners:
      policy: aws_sns_topic_policy.arn
  aws_sqs_queue:
    owners:
      policy: aws_sqs_queue_policy.queue_url
      redrive_allow_policy: aws_sqs_queue_redrive_allow_policy.queue_url
      redrive_policy: aws_sqs_queue_redrive_policy.queue_url
  aws_sqs_queue_policy:
    skip:
      - {when: {policy: ^$}, reason: the queue has no policy}
  aws_ssm_patch_group:
    import_ids: ["{patch_group},{baseline_id}"]
  aws_subnet:
    names: ["{tags.Name}", "{cidr_block}"]
  aws_volume_attachment:
    import_ids: ["{device_name}:{volume_id}:{instance_id}"]
    skip:
      - {part_of: aws_instance, same: {volume_id: root_block_device.0.volume_id}, reason: its instance holds the root volume}
  aws_vpc:
    names: ["{tags.Name}", "{cidr_block}"]
    exports: [default_network_acl_id, default_route_table_id, default_security_group_id]
  aws_vpc_endpoint:
    owners:
      route_table_ids: aws_vpc_endpoint_route_table_association.vpc_endpoint_id
  aws_vpc_endpoint_route_table_association:
    import_ids: ["{vpc_endpoint_id}/{route_table_id}"]
  aws_vpc_security_group_egress_rule:
    details: ["{from_port}"]
  aws_vpc_security_group_ingress_rule:
    details: ["{from_port}"]
  aws_wafv2_web_acl_rule:
    import_ids: ["{web_acl_arn},{name}"]
