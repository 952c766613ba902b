# docs/guides/recipes.md describes the keys.
# A find is for a type that the provider cannot list. A data source is better than a command, which needs the AWS CLI.
# That follows pages by itself, except where it has no paginator or --max-results turns it off.
names: ["{tags.Name}"]
omit: [arn, region, tags_all]
within: [region]

commands:
  env:
    AWS_DEFAULT_OUTPUT: [json]
    AWS_REGION: ["{provider.region}"]
    AWS_DEFAULT_REGION: ["{provider.region}", "{env.AWS_REGION}"]
    AWS_PROFILE: ["{provider.profile}"]
    AWS_ACCESS_KEY_ID: ["{provider.access_key}"]
    AWS_SECRET_ACCESS_KEY: ["{provider.secret_key}"]
    AWS_SESSION_TOKEN: ["{provider.token}"]
    AWS_CA_BUNDLE: ["{provider.custom_ca_bundle}"]
  not_with: [assume_role, assume_role_with_web_identity, endpoints, shared_config_files, shared_credentials_files]

references:
  alarm_names: aws_cloudwatch_metric_alarm
  bucket: aws_s3_bucket
  bucket_name: aws_s3_bucket
  db_cluster_parameter_group_name: aws_rds_cluster_parameter_group
  event_bus_name: aws_cloudwatch_event_bus
  function_name: aws_lambda_function
  iam_instance_profile: aws_iam_instance_profile
  iam_instance_profile.name: aws_iam_instance_profile
  key_name: aws_key_pair
  launch_configuration: aws_launch_configuration
  option_group_name: aws_db_option_group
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
    find:
      - {command: [aws, acm, list-certificates, "--includes=keyTypes=RSA_1024,RSA_2048,RSA_3072,RSA_4096,EC_prime256v1,EC_secp384r1,EC_secp521r1", --query, "CertificateSummaryList[].CertificateArn"], rows: ., id: "{row}"}
    names: ["{tags.Name}", "{domain_name}"]
  aws_acmpca_certificate_authority:
    find:
      - {command: [aws, acm-pca, list-certificate-authorities, --query, "CertificateAuthorities[?Status!='DELETED'].Arn"], rows: ., id: "{row}"}
    names: ["{tags.Name}", "{certificate_authority_configuration.0.subject.0.common_name}"]
  aws_ami:
    find:
      - {data: aws_ami_ids, with: {owners: [self]}, rows: ids, id: "{row}"}
  aws_api_gateway_api_key:
    find:
      - {data: aws_api_gateway_api_keys, rows: items, id: "{row.id}"}
  aws_api_gateway_authorizer:
    parent: aws_api_gateway_rest_api
    find:
      - {data: aws_api_gateway_authorizers, with: {rest_api_id: "{parent.id}"}, rows: ids, id: "{parent.id}/{row}"}
  aws_api_gateway_deployment:
    parent: aws_api_gateway_rest_api
    find:
      - {command: [aws, apigateway, get-stages, "--rest-api-id={parent.id}", --query, "item[].deploymentId"], rows: ., id: "{parent.id}/{row}"}
  aws_api_gateway_domain_name:
    find:
      - {command: [aws, apigateway, get-domain-names, --query, "items[].domainName"], rows: ., id: "{row}"}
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
  aws_api_gateway_stage:
    parent: aws_api_gateway_rest_api
    find:
      - {command: [aws, apigateway, get-stages, "--rest-api-id={parent.id}", --query, "item[].stageName"], rows: ., id: "{parent.id}/{row}"}
  aws_api_gateway_usage_plan:
    find:
      - {command: [aws, apigateway, get-usage-plans, --query, "items[].id"], rows: ., id: "{row}"}
  aws_apigatewayv2_api:
    exports: [execution_arn]
  aws_apigatewayv2_authorizer:
    parent: aws_apigatewayv2_api
    find:
      - {command: [aws, apigatewayv2, get-authorizers, "--api-id={parent.id}", --query, "Items[].AuthorizerId"], rows: ., id: "{parent.id}/{row}"}
  aws_apigatewayv2_integration:
    parent: aws_apigatewayv2_api
    find:
      - {command: [aws, apigatewayv2, get-integrations, "--api-id={parent.id}", --query, "Items[?!ApiGatewayManaged].IntegrationId"], rows: ., id: "{parent.id}/{row}"}
  aws_apigatewayv2_route:
    import_ids: ["{api_id}/{id}"]
    details: ["{route_key}"]
  aws_apigatewayv2_stage:
    parent: aws_apigatewayv2_api
    find:
      - {command: [aws, apigatewayv2, get-stages, "--api-id={parent.id}", --query, "Items[?!ApiGatewayManaged].StageName"], rows: ., id: "{parent.id}/{row}"}
  aws_apigatewayv2_vpc_link:
    find:
      - {command: [aws, apigatewayv2, get-vpc-links], paging: &next_token {cursor: NextToken, param: --next-token}, rows: Items, id: "{row.VpcLinkId}"}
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
  aws_appautoscaling_target:
    find:
      - {command: [aws, application-autoscaling, describe-scalable-targets, --service-namespace=ecs, --query, "ScalableTargets[].join('/', [ServiceNamespace, ResourceId, ScalableDimension])"], rows: ., id: "{row}"}
      - {command: [aws, application-autoscaling, describe-scalable-targets, --service-namespace=dynamodb, --query, "ScalableTargets[].join('/', [ServiceNamespace, ResourceId, ScalableDimension])"], rows: ., id: "{row}"}
  aws_appsync_graphql_api:
    find:
      - {command: [aws, appsync, list-graphql-apis, --query, "graphqlApis[].apiId"], rows: ., id: "{row}"}
  aws_athena_workgroup:
    find:
      - {command: [aws, athena, list-work-groups, --query, "WorkGroups[].Name"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^primary$'}, reason: it comes with the account}
  aws_autoscaling_group:
    find:
      - {data: aws_autoscaling_groups, rows: names, id: "{row}"}
    # They follow from the subnets, and conflict with them.
    omit: [availability_zones]
    skip:
      - {when: {name: '^eks-.*-[0-9a-f]{8}-[0-9a-f]{4}-'}, reason: its node group makes it}
  aws_autoscaling_policy:
    find:
      - {command: [aws, autoscaling, describe-policies, --query, "ScalingPolicies[].join('/', [AutoScalingGroupName, PolicyName])"], rows: ., id: "{row}"}
  aws_backup_plan:
    find:
      - {command: [aws, backup, list-backup-plans, --query, "BackupPlansList[].BackupPlanId"], rows: ., id: "{row}"}
  aws_backup_vault:
    find:
      - {command: [aws, backup, list-backup-vaults, --query, "BackupVaultList[].BackupVaultName"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^(Default$|aws/)'}, reason: it comes with the account}
  aws_batch_compute_environment:
    find:
      - {command: [aws, batch, describe-compute-environments, --query, "computeEnvironments[].computeEnvironmentName"], rows: ., id: "{row}"}
  aws_cloudfront_distribution:
    exports: [domain_name]
    names: ["{comment}"]
  aws_cloudfront_origin_access_control:
    find:
      - {command: [aws, cloudfront, list-origin-access-controls, --query, "OriginAccessControlList.Items[].Id"], rows: ., id: "{row}"}
  aws_cloudfront_origin_access_identity:
    find:
      - {data: aws_cloudfront_origin_access_identities, rows: ids, id: "{row}"}
  aws_cloudtrail:
    find:
      - {command: [aws, cloudtrail, describe-trails, --no-include-shadow-trails, --query, "trailList[].TrailARN"], rows: ., id: "{row}"}
  aws_cloudwatch_dashboard:
    find:
      - {command: [aws, cloudwatch, list-dashboards, --query, "DashboardEntries[].DashboardName"], rows: ., id: "{row}"}
  aws_cloudwatch_event_archive:
    find:
      - {command: [aws, events, list-archives, --query, "Archives[].ArchiveName"], rows: ., id: "{row}"}
  aws_cloudwatch_event_bus:
    find:
      - {data: aws_cloudwatch_event_buses, rows: event_buses, id: "{row.name}"}
    skip:
      - {when: {row.name: '^default$'}, reason: it comes with the account}
  aws_cloudwatch_event_rule:
    find:
      - # The provider lists the rules of the default bus alone.
        parent: aws_cloudwatch_event_bus
        unless: {parent.id: ^default$}
        command: [aws, events, list-rules, "--event-bus-name={parent.id}", --query, "Rules[?!ManagedBy].Name"]
        rows: .
        id: "{parent.id}/{row}"
    import_ids: ["{event_bus_name}/{name}"]
    skip:
      - {when: {name: ^(AutoScalingManagedRule|DO-NOT-DELETE-)}, reason: an AWS service manages this rule}
  aws_cloudwatch_event_target:
    import_ids: ["{event_bus_name}/{rule}/{target_id}"]
  aws_cloudwatch_log_metric_filter:
    import_ids: ["{log_group_name}:{name}"]
  aws_cloudwatch_log_subscription_filter:
    import_ids: ["{log_group_name}|{name}"]
  aws_codecommit_repository:
    find:
      - {command: [aws, codecommit, list-repositories, --query, "repositories[].repositoryName"], rows: ., id: "{row}"}
  aws_codedeploy_app:
    find:
      - {command: [aws, deploy, list-applications, --query, applications], rows: ., id: "{row}"}
  aws_codepipeline:
    find:
      - {command: [aws, codepipeline, list-pipelines, --query, "pipelines[].name"], rows: ., id: "{row}"}
  aws_cognito_identity_pool:
    find:
      - {command: [aws, cognito-identity, list-identity-pools, --max-results=60], paging: *next_token, rows: IdentityPools, id: "{row.IdentityPoolId}"}
    names: ["{identity_pool_name}"]
  aws_cognito_user_group:
    parent: aws_cognito_user_pool
    find:
      - {data: aws_cognito_user_groups, with: {user_pool_id: "{parent.id}"}, rows: groups, id: "{parent.id}/{row.group_name}"}
  aws_cognito_user_pool:
    find:
      - {command: [aws, cognito-idp, list-user-pools, --max-results=60], paging: *next_token, rows: UserPools, id: "{row.Id}"}
  aws_cognito_user_pool_client:
    parent: aws_cognito_user_pool
    find:
      - {data: aws_cognito_user_pool_clients, with: {user_pool_id: "{parent.id}"}, rows: client_ids, id: "{parent.id}/{row}"}
  aws_config_remediation_configuration:
    parent: aws_config_config_rule
    list: [{config_rule_names: "{name}"}]
  aws_customer_gateway:
    find:
      - {command: [aws, ec2, describe-customer-gateways, --query, "CustomerGateways[?State!='deleted'].CustomerGatewayId"], rows: ., id: "{row}"}
    names: ["{tags.Name}", "{ip_address}"]
  aws_db_instance:
    find:
      - {data: aws_db_instances, rows: instance_identifiers, id: "{row}"}
    skip:
      - {when: {engine: ^(aurora|docdb|neptune)}, reason: it is a member of a cluster}
  aws_db_option_group:
    find:
      - {command: [aws, rds, describe-option-groups, --query, "OptionGroupsList[].OptionGroupName"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^default:'}, reason: it comes with the account}
  aws_db_parameter_group:
    find:
      - {command: [aws, rds, describe-db-parameter-groups, --query, "DBParameterGroups[].DBParameterGroupName"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^default\.'}, reason: it comes with the account}
  aws_default_network_acl:
    find:
      - {data: aws_network_acls, with: {filter: [{name: default, values: ["true"]}]}, rows: ids, id: "{row}"}
    skip:
      - reason: it has the rules that it came with
        when:
          tags.Name: ^$
          ingress.0.rule_no: ^10[01]$
          ingress.0.action: ^allow$
          ingress.0.protocol: ^-1$
          ingress.0.cidr_block: ^(0\.0\.0\.0/0)?$
          ingress.1.rule_no: ^(10[01])?$
          ingress.1.action: ^(allow)?$
          ingress.1.protocol: ^(-1)?$
          ingress.1.cidr_block: ^(0\.0\.0\.0/0)?$
          ingress.2.rule_no: ^$
          egress.0.rule_no: ^10[01]$
          egress.0.action: ^allow$
          egress.0.protocol: ^-1$
          egress.0.cidr_block: ^(0\.0\.0\.0/0)?$
          egress.1.rule_no: ^(10[01])?$
          egress.1.action: ^(allow)?$
          egress.1.protocol: ^(-1)?$
          egress.1.cidr_block: ^(0\.0\.0\.0/0)?$
          egress.2.rule_no: ^$
  aws_dynamodb_global_secondary_index:
    on_request: aws_dynamodb_table holds its indexes
    import_ids: ["{table_name},{index_name}"]
  aws_dynamodb_table:
    exports: [stream_arn]
  aws_ebs_volume:
    skip:
      - {part_of: aws_instance, same: {id: root_block_device.0.volume_id}, reason: its instance holds the root volume}
  aws_ec2_managed_prefix_list:
    find:
      - {data: aws_ec2_managed_prefix_lists, rows: ids, id: "{row}"}
    skip:
      - {when: {owner_id: '(?i)^aws$'}, reason: AWS makes and manages this list}
  aws_ec2_transit_gateway:
    find:
      - {command: [aws, ec2, describe-transit-gateways, --query, "TransitGateways[?State!='deleted'].TransitGatewayId"], rows: ., id: "{row}"}
    exports: [association_default_route_table_id]
    names: ["{tags.Name}", "{description}"]
  aws_ec2_transit_gateway_route_table:
    find:
      - {data: aws_ec2_transit_gateway_route_tables, with: {filter: [{name: state, values: [available]}]}, rows: ids, id: "{row}"}
    skip:
      - {when: {default_association_route_table: ^true$}, reason: the default table comes with its gateway}
  aws_ec2_transit_gateway_vpc_attachment:
    find:
      - {data: aws_ec2_transit_gateway_vpc_attachments, with: {filter: [{name: state, values: [available, modifying, pendingAcceptance]}]}, rows: ids, id: "{row}"}
  aws_ecr_lifecycle_policy:
    parent: aws_ecr_repository
    find:
      - {probe: true, id: "{parent.id}"}
  aws_ecr_repository:
    exports: [repository_url]
  aws_ecs_cluster:
    find:
      - {data: aws_ecs_clusters, rows: cluster_arns, when: {row: "/(?P<name>[^/]+)$"}, id: "{name}"}
    skip:
      - {when: {name: '(^AWSBatch-.*-|_Batch_)[0-9a-f]{8}-'}, reason: its Batch compute environment makes it}
  aws_ecs_service:
    parent: aws_ecs_cluster
    list: [{cluster: "{name}"}]
    import_ids: ["{cluster}/{name}"]
  aws_ecs_task_definition:
    import_ids: ["{arn}"]
    names: ["{family}"]
  aws_efs_access_point:
    parent: aws_efs_file_system
    find:
      - {data: aws_efs_access_points, with: {file_system_id: "{parent.id}"}, rows: ids, id: "{row}"}
  aws_efs_file_system:
    find:
      - {command: [aws, efs, describe-file-systems, --query, "FileSystems[].FileSystemId"], rows: ., id: "{row}"}
    names: ["{tags.Name}", "{creation_token}"]
  aws_efs_mount_target:
    parent: aws_efs_file_system
    find:
      - {command: [aws, efs, describe-mount-targets, "--file-system-id={parent.id}", --query, "MountTargets[].MountTargetId"], rows: ., id: "{row}"}
  aws_egress_only_internet_gateway:
    find:
      - {command: [aws, ec2, describe-egress-only-internet-gateways, --query, "EgressOnlyInternetGateways[].EgressOnlyInternetGatewayId"], rows: ., id: "{row}"}
  aws_eip:
    exports: [public_ip]
    details: ["{public_ip}"]
    # These follow from the instance or gateway that uses the address.
    omit: [network_interface]
  aws_eks_addon:
    parent: aws_eks_cluster
    find:
      - {command: [aws, eks, list-addons, "--cluster-name={parent.id}", --query, addons], rows: ., id: "{parent.id}:{row}"}
  aws_eks_fargate_profile:
    parent: aws_eks_cluster
    find:
      - {command: [aws, eks, list-fargate-profiles, "--cluster-name={parent.id}", --query, fargateProfileNames], rows: ., id: "{parent.id}:{row}"}
  aws_eks_node_group:
    parent: aws_eks_cluster
    find:
      - {data: aws_eks_node_groups, with: {cluster_name: "{parent.id}"}, rows: names, id: "{parent.id}:{row}"}
    names: ["{tags.Name}", "{node_group_name}"]
  aws_elasticache_cluster:
    find:
      - {command: [aws, elasticache, describe-cache-clusters, --query, "CacheClusters[?!ReplicationGroupId].CacheClusterId"], rows: ., id: "{row}"}
  aws_elasticache_replication_group:
    find:
      - {command: [aws, elasticache, describe-replication-groups, --query, "ReplicationGroups[].ReplicationGroupId"], rows: ., id: "{row}"}
  aws_elasticache_subnet_group:
    find:
      - {command: [aws, elasticache, describe-cache-subnet-groups, --query, "CacheSubnetGroups[].CacheSubnetGroupName"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^default$'}, reason: it comes with the account}
  aws_flow_log:
    find:
      - {command: [aws, ec2, describe-flow-logs, --query, "FlowLogs[].FlowLogId"], rows: ., id: "{row}"}
  aws_glue_catalog_database:
    find:
      - {command: [aws, glue, get-databases, --query, "DatabaseList[].join(':', [CatalogId, Name])"], rows: ., id: "{row}"}
  aws_glue_crawler:
    find:
      - {command: [aws, glue, get-crawlers, --query, "Crawlers[].Name"], rows: ., id: "{row}"}
  aws_guardduty_detector:
    find:
      - {command: [aws, guardduty, list-detectors, --query, DetectorIds], rows: ., id: "{row}"}
  aws_iam_group:
    find:
      - {command: [aws, iam, list-groups, --query, "Groups[].GroupName"], rows: ., id: "{row}"}
  aws_iam_group_policy:
    parent: aws_iam_group
    find:
      - {command: [aws, iam, list-group-policies, "--group-name={parent.id}", --query, PolicyNames], rows: ., id: "{parent.id}:{row}"}
  aws_iam_group_policy_attachment:
    import_ids: ["{group}/{policy_arn}"]
    details: ["{policy_arn}"]
  aws_iam_instance_profile:
    parent: aws_iam_role
    find:
      - {data: aws_iam_instance_profiles, with: {role_name: "{parent.id}"}, rows: names, id: "{row}"}
  aws_iam_openid_connect_provider:
    find:
      - {command: [aws, iam, list-open-id-connect-providers, --query, "OpenIDConnectProviderList[].Arn"], rows: ., id: "{row}"}
    names: ["{url}"]
    fill: {url: {value: "https://{url}"}}
  aws_iam_role:
    skip:
      - {when: {path: ^/aws-(service-role|reserved)/}, reason: an AWS service manages this role}
  aws_iam_role_policy:
    import_ids: ["{role}:{name}"]
  aws_iam_role_policy_attachment:
    import_ids: ["{role}/{policy_arn}"]
    details: ["{policy_arn}"]
  aws_iam_saml_provider:
    find:
      - {command: [aws, iam, list-saml-providers, --query, "SAMLProviderList[].Arn"], rows: ., id: "{row}"}
  aws_iam_user_group_membership:
    parent: aws_iam_group
    find:
      - {data: aws_iam_group, with: {group_name: "{parent.id}"}, rows: users, id: "{row.user_name}/{parent.id}"}
    references: {groups: aws_iam_group}
  aws_iam_user_policy:
    parent: aws_iam_user
    find:
      - {command: [aws, iam, list-user-policies, "--user-name={parent.id}", --query, PolicyNames], rows: ., id: "{parent.id}:{row}"}
  aws_iam_user_policy_attachment:
    import_ids: ["{user}/{policy_arn}"]
    details: ["{policy_arn}"]
  aws_instance:
    # Both restate subnet_id and vpc_security_group_ids, and conflict with them.
    omit: [primary_network_interface, security_groups]
    owners:
      ebs_block_device: aws_volume_attachment.instance_id
  aws_key_pair:
    find:
      - {command: [aws, ec2, describe-key-pairs, --query, "KeyPairs[].KeyName"], rows: ., id: "{row}"}
  aws_kinesis_stream:
    find:
      - {command: [aws, kinesis, list-streams, --query, StreamNames], rows: ., id: "{row}"}
  aws_kms_alias:
    skip:
      - {when: {name: ^alias/aws/}, reason: AWS makes and manages this alias}
  aws_kms_key:
    names: ["{tags.Name}", "{description}"]
    skip:
      - {when: {description: '^Default (master )?key that protects my'}, reason: AWS makes and manages this key}
  aws_lambda_alias:
    parent: aws_lambda_function
    find:
      - {command: [aws, lambda, list-aliases, "--function-name={parent.id}", --query, "Aliases[].Name"], rows: ., id: "{parent.id}/{row}"}
  aws_lambda_event_source_mapping:
    import_ids: ["{uuid}"]
  aws_lambda_function:
    exports: [invoke_arn, qualified_arn]
    notes: [{when: {package_type: ^Zip$}, reason: the provider does not read its archive}]
  aws_lambda_function_event_invoke_config:
    parent: aws_lambda_function
    find:
      - {probe: true, id: "{parent.id}"}
  aws_lambda_function_url:
    parent: aws_lambda_function
    find:
      - {probe: true, id: "{parent.id}"}
  aws_lambda_layer_version:
    import_ids: ["{arn}"]
    names: ["{layer_name}"]
  aws_lambda_permission:
    import_ids: ["{function_name}:{qualifier}/{statement_id}", "{function_name}/{statement_id}"]
    details: ["{statement_id}"]
    empty: couldn't find resource
  aws_launch_configuration:
    find:
      - {command: [aws, autoscaling, describe-launch-configurations, --query, "LaunchConfigurations[].LaunchConfigurationName"], rows: ., id: "{row}"}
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
  aws_mq_broker:
    find:
      - {command: [aws, mq, list-brokers, --query, "BrokerSummaries[].BrokerId"], rows: ., id: "{row}"}
  aws_network_acl:
    find:
      - {data: aws_network_acls, rows: ids, id: "{row}"}
    instead: {aws_default_network_acl: aws_default_network_acl}
  aws_opensearch_domain:
    find:
      - {command: [aws, opensearch, list-domain-names, --query, "DomainNames[].DomainName"], rows: ., id: "{row}"}
  aws_prometheus_workspace:
    find:
      - {data: aws_prometheus_workspaces, rows: workspace_ids, id: "{row}"}
    names: ["{tags.Name}", "{alias}"]
  aws_rds_cluster:
    find:
      - {data: aws_rds_clusters, rows: cluster_identifiers, id: "{row}"}
    names: ["{cluster_identifier}"]
    skip:
      - {when: {engine: ^(docdb|neptune)$}, reason: its engine has a type of its own}
  aws_rds_cluster_instance:
    find:
      - {command: [aws, rds, describe-db-instances, --query, "DBInstances[?DBClusterIdentifier && starts_with(Engine, 'aurora')].DBInstanceIdentifier"], rows: ., id: "{row}"}
  aws_rds_cluster_parameter_group:
    find:
      - {command: [aws, rds, describe-db-cluster-parameter-groups, --query, "DBClusterParameterGroups[].DBClusterParameterGroupName"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^default\.'}, reason: it comes with the account}
  aws_redshift_cluster:
    find:
      - {command: [aws, redshift, describe-clusters, --query, "Clusters[].ClusterIdentifier"], rows: ., id: "{row}"}
  aws_redshift_subnet_group:
    find:
      - {command: [aws, redshift, describe-cluster-subnet-groups, --query, "ClusterSubnetGroups[].ClusterSubnetGroupName"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^default$'}, reason: it comes with the account}
  aws_resourcegroups_group:
    find:
      - {command: [aws, resource-groups, list-groups, --query, "GroupIdentifiers[].GroupName"], rows: ., id: "{row}"}
  aws_route:
    import_ids:
      - "{route_table_id}_{destination_cidr_block}"
      - "{route_table_id}_{destination_ipv6_cidr_block}"
      - "{route_table_id}_{destination_prefix_list_id}"
    details: ["{destination_cidr_block}", "{destination_ipv6_cidr_block}"]
    skip:
      - {when: {gateway_id: ^local$}, reason: the local route comes with its table}
      - {when: {origin: ^EnableVgwRoutePropagation$}, reason: a gateway propagates this route}
  aws_route53_health_check:
    find:
      - {command: [aws, route53, list-health-checks, --query, "HealthChecks[?!LinkedService].Id"], rows: ., id: "{row}"}
    names: ["{tags.Name}", "{fqdn}"]
  aws_route53_record:
    import_ids: ["{zone_id}_{name}_{type}_{set_identifier}", "{zone_id}_{name}_{type}"]
    names: ["{name}_{type}_{set_identifier}", "{name}_{type}"]
    skip:
      - {when: {type: ^SOA$}, reason: the SOA record comes with its zone}
      - {when: {type: ^NS$}, part_of: aws_route53_zone, same: {zone_id: id, name: name}, reason: the name servers come with their zone}
  aws_route53_resolver_endpoint:
    find:
      - {command: [aws, route53resolver, list-resolver-endpoints, --query, "ResolverEndpoints[].Id"], rows: ., id: "{row}"}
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
  aws_s3_bucket_cors_configuration:
    parent: aws_s3_bucket
    find:
      - {probe: true, id: "{parent.id}"}
  aws_s3_bucket_notification:
    parent: aws_s3_bucket
    find:
      - {probe: true, id: "{parent.id}"}
    skip:
      - {when: {eventbridge: '^(false)?$', lambda_function.0.id: ^$, queue.0.id: ^$, topic.0.id: ^$}, reason: the bucket sends no notifications}
  aws_s3_bucket_object_lock_configuration:
    parent: aws_s3_bucket
    find:
      - {probe: true, id: "{parent.id}"}
  aws_s3_bucket_replication_configuration:
    parent: aws_s3_bucket
    find:
      - {probe: true, id: "{parent.id}"}
  aws_s3_bucket_versioning:
    skip:
      - {when: {versioning_configuration.0.status: '^(Disabled)?$'}, reason: versioning was never enabled}
  aws_s3_bucket_website_configuration:
    parent: aws_s3_bucket
    find:
      - {probe: true, id: "{parent.id}"}
  aws_s3_directory_bucket:
    skip:
      # An S3-compatible endpoint lists every bucket here. The name of a directory bucket ends in --x-s3.
      - {when: {bucket: '([^3]|[^s]3|[^-]s3|[^x]-s3)$'}, reason: this is a general purpose bucket}
  aws_s3_object:
    on_request: the objects in a bucket are data, and may be millions
    import_ids: ["{bucket}/{key}"]
    names: ["{key}"]
  aws_scheduler_schedule:
    find:
      - {command: [aws, scheduler, list-schedules, --query, "Schedules[].join('/', [GroupName, Name])"], rows: ., id: "{row}"}
  aws_scheduler_schedule_group:
    find:
      - {command: [aws, scheduler, list-schedule-groups, --query, "ScheduleGroups[].Name"], rows: ., id: "{row}"}
    skip:
      - {when: {row: '^default$'}, reason: it comes with the account}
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
  aws_service_discovery_http_namespace:
    find:
      - {command: [aws, servicediscovery, list-namespaces, --query, "Namespaces[?Type=='HTTP'].Id"], rows: ., id: "{row}"}
  aws_service_discovery_service:
    find:
      - {command: [aws, servicediscovery, list-services, --query, "Services[].Id"], rows: ., id: "{row}"}
  aws_sesv2_configuration_set:
    find:
      - {command: [aws, sesv2, list-configuration-sets], paging: *next_token, rows: ConfigurationSets, id: "{row}"}
  aws_sesv2_email_identity:
    find:
      - {command: [aws, sesv2, list-email-identities], paging: *next_token, rows: EmailIdentities, id: "{row.IdentityName}"}
    names: ["{email_identity}"]
  aws_sfn_state_machine:
    find:
      - {command: [aws, stepfunctions, list-state-machines, --query, "stateMachines[].stateMachineArn"], rows: ., id: "{row}"}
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
  aws_ssm_maintenance_window:
    find:
      - {data: aws_ssm_maintenance_windows, rows: ids, id: "{row}"}
  aws_ssm_patch_baseline:
    find:
      - {data: aws_ssm_patch_baselines, with: {filter: [{key: OWNER, values: [Self]}]}, rows: baseline_identities, id: "{row.baseline_id}"}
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
  aws_vpc_peering_connection:
    find:
      - {data: aws_vpc_peering_connections, with: {filter: [{name: status-code, values: [active, pending-acceptance]}]}, rows: ids, id: "{row}"}
  aws_vpc_security_group_egress_rule:
    details: ["{from_port}"]
  aws_vpc_security_group_ingress_rule:
    details: ["{from_port}"]
  aws_vpn_connection:
    find:
      - {command: [aws, ec2, describe-vpn-connections, --query, "VpnConnections[?State!='deleted'].VpnConnectionId"], rows: ., id: "{row}"}
  aws_vpn_gateway:
    find:
      - {command: [aws, ec2, describe-vpn-gateways, --query, "VpnGateways[?State!='deleted'].VpnGatewayId"], rows: ., id: "{row}"}
  aws_wafv2_ip_set:
    find:
      - {command: [aws, wafv2, list-ip-sets, --scope=REGIONAL], paging: &next_marker {cursor: NextMarker, param: --next-marker}, rows: IPSets, id: "{row.Id}/{row.Name}/REGIONAL"}
  aws_wafv2_web_acl:
    find:
      - {command: [aws, wafv2, list-web-acls, --scope=REGIONAL], paging: *next_marker, rows: WebACLs, id: "{row.Id}/{row.Name}/REGIONAL"}
  aws_wafv2_web_acl_rule:
    import_ids: ["{web_acl_arn},{name}"]
    on_request: aws_wafv2_web_acl holds its rules
