#!/usr/bin/env python3
"""Fill an empty moto with one object of each type that only a recipe finds, as far as the provider can read them from moto.

    aws_sampler.py http://127.0.0.1:5000

Standard output is a manifest like that of aws_shop.py.
"""
import argparse
import io
import json
import zipfile

import boto3
from botocore.config import Config

from aws_shop import REGION, allow, loopback, made, note, policy

CANARY = "CANARY-must-not-reach-any-file"
ACCOUNT = "123456789012"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/worker"
ANYTHING = policy(allow("s3:List*", Resource="*"))


def network(aws):
    ec2 = aws("ec2")
    vpc, other = (ec2.create_vpc(CidrBlock=f"10.{n}.0.0/16")["Vpc"]["VpcId"] for n in (1, 2))
    subnets = [ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.1.{n}.0/24", AvailabilityZone=REGION + "ab"[n])["Subnet"]["SubnetId"] for n in (0, 1)]
    return vpc, other, subnets, ec2.create_security_group(GroupName="inner", Description="inner", VpcId=vpc)["GroupId"]


def gateways(aws, vpc, other, subnets, group):
    ec2 = aws("ec2")
    note("aws_network_acl", ec2.create_network_acl(VpcId=vpc)["NetworkAcl"]["NetworkAclId"])
    acl = ec2.describe_network_acls(Filters=[{"Name": "vpc-id", "Values": [other]}])["NetworkAcls"][0]["NetworkAclId"]
    ec2.create_network_acl_entry(NetworkAclId=note("aws_default_network_acl", acl), RuleNumber=50, Protocol="-1", RuleAction="deny",
                                 Egress=False, CidrBlock="203.0.113.0/24")
    note("aws_ec2_managed_prefix_list", ec2.create_managed_prefix_list(
        PrefixListName="offices", MaxEntries=5, AddressFamily="IPv4", Entries=[{"Cidr": "10.9.0.0/16"}])["PrefixList"]["PrefixListId"])
    note("aws_egress_only_internet_gateway",
         ec2.create_egress_only_internet_gateway(VpcId=vpc)["EgressOnlyInternetGateway"]["EgressOnlyInternetGatewayId"])
    note("aws_vpc_peering_connection", ec2.create_vpc_peering_connection(VpcId=vpc, PeerVpcId=other)["VpcPeeringConnection"]["VpcPeeringConnectionId"])
    customer = note("aws_customer_gateway", ec2.create_customer_gateway(Type="ipsec.1", IpAddress="192.0.2.1", BgpAsn=65000)["CustomerGateway"]["CustomerGatewayId"])
    gateway = note("aws_vpn_gateway", ec2.create_vpn_gateway(Type="ipsec.1")["VpnGateway"]["VpnGatewayId"])
    note("aws_vpn_connection", ec2.create_vpn_connection(Type="ipsec.1", CustomerGatewayId=customer, VpnGatewayId=gateway)["VpnConnection"]["VpnConnectionId"])
    hub = note("aws_ec2_transit_gateway", ec2.create_transit_gateway(Description="hub")["TransitGateway"]["TransitGatewayId"])
    note("aws_ec2_transit_gateway_route_table",
         ec2.create_transit_gateway_route_table(TransitGatewayId=hub)["TransitGatewayRouteTable"]["TransitGatewayRouteTableId"])
    note("aws_ec2_transit_gateway_vpc_attachment", ec2.create_transit_gateway_vpc_attachment(
        TransitGatewayId=hub, VpcId=vpc, SubnetIds=subnets)["TransitGatewayVpcAttachment"]["TransitGatewayAttachmentId"])
    aws("logs").create_log_group(logGroupName="flows")
    note("aws_flow_log", ec2.create_flow_logs(
        ResourceType="VPC", ResourceIds=[vpc], TrafficType="ALL", LogGroupName="flows", DeliverLogsPermissionArn=ROLE)["FlowLogIds"][0])
    note("aws_route53_health_check", aws("route53").create_health_check(CallerReference="1", HealthCheckConfig={
        "Type": "HTTP", "FullyQualifiedDomainName": "shop.example", "Port": 80, "RequestInterval": 30, "FailureThreshold": 3})["HealthCheck"]["Id"])
    note("aws_route53_resolver_endpoint", aws("route53resolver").create_resolver_endpoint(
        CreatorRequestId="1", Name="inbound", SecurityGroupIds=[group], Direction="INBOUND",
        IpAddresses=[{"SubnetId": subnet, "Ip": f"10.1.{n}.10"} for n, subnet in enumerate(subnets)])["ResolverEndpoint"]["Id"])


def people(aws):
    iam = aws("iam")
    iam.create_role(RoleName="worker", AssumeRolePolicyDocument=policy(allow("sts:AssumeRole", Principal={"Service": "lambda.amazonaws.com"})))
    iam.create_instance_profile(InstanceProfileName=note("aws_iam_instance_profile", "worker"))
    iam.add_role_to_instance_profile(InstanceProfileName="worker", RoleName="worker")
    iam.create_group(GroupName=note("aws_iam_group", "staff"))
    iam.create_user(UserName="ci")
    iam.add_user_to_group(UserName="ci", GroupName="staff")
    iam.put_group_policy(GroupName="staff", PolicyName="list", PolicyDocument=ANYTHING)
    iam.put_user_policy(UserName="ci", PolicyName="list", PolicyDocument=ANYTHING)
    for tf_type, import_id in (("user_group_membership", "ci/staff"), ("group_policy", "staff:list"), ("user_policy", "ci:list")):
        note("aws_iam_" + tf_type, import_id)
    note("aws_iam_openid_connect_provider", iam.create_open_id_connect_provider(
        Url="https://id.example", ClientIDList=["sts"], ThumbprintList=["a" * 40])["OpenIDConnectProviderArn"])
    note("aws_iam_saml_provider", iam.create_saml_provider(Name="office", SAMLMetadataDocument="<a/>" + " " * 1000)["SAMLProviderArn"])
    cognito = aws("cognito-idp")
    pool = note("aws_cognito_user_pool", cognito.create_user_pool(PoolName="buyers")["UserPool"]["Id"])
    note("aws_cognito_user_pool_client", pool + "/" + cognito.create_user_pool_client(UserPoolId=pool, ClientName="web")["UserPoolClient"]["ClientId"])
    cognito.create_group(UserPoolId=pool, GroupName="members")
    note("aws_cognito_user_group", pool + "/members")
    note("aws_cognito_identity_pool",
         aws("cognito-identity").create_identity_pool(IdentityPoolName="guests", AllowUnauthenticatedIdentities=True)["IdentityPoolId"])


def machines(aws, subnets, group):
    ec2, scaling = aws("ec2"), aws("autoscaling")
    ec2.create_key_pair(KeyName=note("aws_key_pair", "ops"))
    image = ec2.describe_images(Owners=["amazon"])["Images"][0]["ImageId"]
    instance = ec2.run_instances(ImageId=image, MinCount=1, MaxCount=1)["Instances"][0]["InstanceId"]
    note("aws_ami", ec2.create_image(InstanceId=instance, Name="golden")["ImageId"])
    scaling.create_launch_configuration(LaunchConfigurationName=note("aws_launch_configuration", "web"), ImageId=image, InstanceType="t3.micro")
    scaling.create_auto_scaling_group(AutoScalingGroupName=note("aws_autoscaling_group", "web"), LaunchConfigurationName="web",
                                      MinSize=0, MaxSize=2, VPCZoneIdentifier=",".join(subnets))
    aws("batch").create_compute_environment(computeEnvironmentName=note("aws_batch_compute_environment", "nightly"), type="UNMANAGED", serviceRole=ROLE)
    ssm = aws("ssm")
    note("aws_ssm_maintenance_window", ssm.create_maintenance_window(
        Name="sunday", Schedule="cron(0 3 ? * SUN *)", Duration=2, Cutoff=1, AllowUnassociatedTargets=False)["WindowId"])


def containers(aws, subnets):
    aws("ecs").create_cluster(clusterName=note("aws_ecs_cluster", "main"))
    ecr, eks = aws("ecr"), aws("eks")
    ecr.create_repository(repositoryName="web")
    ecr.put_lifecycle_policy(repositoryName=note("aws_ecr_lifecycle_policy", "web"), lifecyclePolicyText=json.dumps({"rules": [{
        "rulePriority": 1, "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 9}, "action": {"type": "expire"}}]}))
    eks.create_cluster(name="apps", roleArn=ROLE, resourcesVpcConfig={"subnetIds": subnets})
    eks.create_nodegroup(clusterName="apps", nodegroupName="small", subnets=subnets, nodeRole=ROLE)
    eks.create_fargate_profile(clusterName="apps", fargateProfileName="jobs", podExecutionRoleArn=ROLE, subnets=subnets, selectors=[{"namespace": "jobs"}])
    note("aws_eks_node_group", "apps:small")
    note("aws_eks_fargate_profile", "apps:jobs")
    discovery = aws("servicediscovery")
    discovery.create_http_namespace(Name="inner")
    namespace = note("aws_service_discovery_http_namespace", discovery.list_namespaces()["Namespaces"][0]["Id"])
    note("aws_service_discovery_service", discovery.create_service(Name="web", NamespaceId=namespace)["Service"]["Id"])


def functions(aws):
    code, api = io.BytesIO(), aws("lambda")
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("main.py", "")
    api.create_function(FunctionName="resize", Runtime="python3.12", Role=ROLE, Handler="main.run", Code={"ZipFile": code.getvalue()}, Publish=True)
    api.create_alias(FunctionName="resize", Name="live", FunctionVersion="1")
    note("aws_lambda_alias", "resize/live")
    api.put_function_event_invoke_config(FunctionName=note("aws_lambda_function_event_invoke_config", "resize"), MaximumRetryAttempts=1)


def events(aws):
    api, scheduler = aws("events"), aws("scheduler")
    bus = api.create_event_bus(Name=note("aws_cloudwatch_event_bus", "orders"))["EventBusArn"]
    api.put_rule(Name="paid", EventBusName="orders", EventPattern='{"source":["shop"]}')
    note("aws_cloudwatch_event_rule", "orders/paid")
    api.create_archive(ArchiveName=note("aws_cloudwatch_event_archive", "orders"), EventSourceArn=bus)
    scheduler.create_schedule_group(Name=note("aws_scheduler_schedule_group", "nightly"))
    scheduler.create_schedule(Name="sweep", GroupName="nightly", ScheduleExpression="rate(1 day)", FlexibleTimeWindow={"Mode": "OFF"},
                              Target={"Arn": bus, "RoleArn": ROLE})
    note("aws_scheduler_schedule", "nightly/sweep")
    aws("kinesis").create_stream(StreamName=note("aws_kinesis_stream", "clicks"), ShardCount=1)


def rest_api(aws):
    rest = aws("apigateway")
    api = rest.create_rest_api(name="shop")["id"]
    at = {"restApiId": api, "resourceId": rest.get_resources(restApiId=api)["items"][0]["id"], "httpMethod": "GET"}
    rest.put_method(**at, authorizationType="NONE")
    rest.put_integration(**at, type="MOCK")
    note("aws_api_gateway_deployment", api + "/" + rest.create_deployment(restApiId=api, stageName="live")["id"])
    note("aws_api_gateway_stage", api + "/live")
    note("aws_api_gateway_authorizer", api + "/" + rest.create_authorizer(
        restApiId=api, name="staff", type="TOKEN", identitySource="method.request.header.Authorization",
        authorizerUri=f"arn:aws:apigateway:{REGION}:lambda:path/2015-03-31/functions/resize/invocations")["id"])
    note("aws_api_gateway_api_key", rest.create_api_key(name="partner", value=CANARY.replace("-", "_"), description="partner")["id"])
    note("aws_api_gateway_usage_plan", rest.create_usage_plan(name="basic")["id"])
    rest.create_domain_name(domainName=note("aws_api_gateway_domain_name", "api.shop.example"))


def http_api(aws, subnets, group):
    http = aws("apigatewayv2")
    api = http.create_api(Name="hooks", ProtocolType="HTTP")["ApiId"]
    note("aws_apigatewayv2_integration", api + "/" + http.create_integration(
        ApiId=api, IntegrationType="HTTP_PROXY", IntegrationMethod="ANY", IntegrationUri="https://shop.example")["IntegrationId"])
    note("aws_apigatewayv2_stage", api + "/" + http.create_stage(ApiId=api, StageName="live")["StageName"])
    note("aws_apigatewayv2_vpc_link", http.create_vpc_link(Name="inner", SubnetIds=subnets, SecurityGroupIds=[group])["VpcLinkId"])
    note("aws_appsync_graphql_api", aws("appsync").create_graphql_api(name="catalog", authenticationType="AWS_IAM")["graphqlApi"]["apiId"])


def edge(aws):
    note("aws_acm_certificate", aws("acm").request_certificate(DomainName="shop.example", ValidationMethod="DNS")["CertificateArn"])
    note("aws_acmpca_certificate_authority", aws("acm-pca").create_certificate_authority(
        CertificateAuthorityType="ROOT", CertificateAuthorityConfiguration={
            "KeyAlgorithm": "RSA_2048", "SigningAlgorithm": "SHA256WITHRSA", "Subject": {"CommonName": "shop"}})["CertificateAuthorityArn"])
    note("aws_cloudfront_origin_access_control", aws("cloudfront").create_origin_access_control(OriginAccessControlConfig={
        "Name": "assets", "Description": "assets", "SigningProtocol": "sigv4", "SigningBehavior": "always", "OriginAccessControlOriginType": "s3",
    })["OriginAccessControl"]["Id"])
    waf = aws("wafv2")
    note("aws_wafv2_ip_set", waf.create_ip_set(
        Name="offices", Scope="REGIONAL", IPAddressVersion="IPV4", Addresses=["192.0.2.0/24"])["Summary"]["Id"] + "/offices/REGIONAL")
    note("aws_wafv2_web_acl", waf.create_web_acl(Name="front", Scope="REGIONAL", DefaultAction={"Allow": {}}, VisibilityConfig={
        "SampledRequestsEnabled": False, "CloudWatchMetricsEnabled": False, "MetricName": "front"})["Summary"]["Id"] + "/front/REGIONAL")


def storage(aws, subnets):
    s3, efs = aws("s3"), aws("efs")
    s3.create_bucket(Bucket="plain")
    s3.create_bucket(Bucket="site", ObjectLockEnabledForBucket=True)
    for tf_type, put, arguments in (
        ("cors_configuration", s3.put_bucket_cors, {"CORSConfiguration": {"CORSRules": [{"AllowedMethods": ["GET"], "AllowedOrigins": ["*"]}]}}),
        ("website_configuration", s3.put_bucket_website, {"WebsiteConfiguration": {"IndexDocument": {"Suffix": "index.html"}}}),
        ("notification", s3.put_bucket_notification_configuration, {"NotificationConfiguration": {"TopicConfigurations": [
            {"Id": "new", "TopicArn": f"arn:aws:sns:{REGION}:{ACCOUNT}:uploads", "Events": ["s3:ObjectRemoved:*"]}]}}),
        ("object_lock_configuration", s3.put_object_lock_configuration, {"ObjectLockConfiguration": {
            "ObjectLockEnabled": "Enabled", "Rule": {"DefaultRetention": {"Mode": "GOVERNANCE", "Days": 1}}}}),
        ("replication_configuration", s3.put_bucket_replication, {"ReplicationConfiguration": {"Role": ROLE, "Rules": [
            {"ID": "all", "Status": "Enabled", "Prefix": "", "Destination": {"Bucket": "arn:aws:s3:::plain"}}]}}),
    ):
        put(Bucket=note("aws_s3_bucket_" + tf_type, "site"), **arguments)
    files = note("aws_efs_file_system", efs.create_file_system(CreationToken="uploads")["FileSystemId"])
    note("aws_efs_mount_target", efs.create_mount_target(FileSystemId=files, SubnetId=subnets[0])["MountTargetId"])
    note("aws_efs_access_point", efs.create_access_point(FileSystemId=files)["AccessPointId"])
    backup = aws("backup")
    backup.create_backup_vault(BackupVaultName=note("aws_backup_vault", "nightly"))
    note("aws_backup_plan", backup.create_backup_plan(BackupPlan={
        "BackupPlanName": "nightly", "Rules": [{"RuleName": "all", "TargetBackupVaultName": "nightly"}]})["BackupPlanId"])


def databases(aws, subnets):
    rds, login = aws("rds"), {"MasterUsername": "keeper", "MasterUserPassword": CANARY}
    rds.create_db_parameter_group(DBParameterGroupName=note("aws_db_parameter_group", "tuned"), DBParameterGroupFamily="postgres16", Description="tuned")
    rds.create_db_instance(DBInstanceIdentifier=note("aws_db_instance", "records"), Engine="postgres", DBInstanceClass="db.t3.micro", AllocatedStorage=20, **login)
    rds.create_db_cluster_parameter_group(DBClusterParameterGroupName=note("aws_rds_cluster_parameter_group", "tuned"),
                                          DBParameterGroupFamily="aurora-postgresql16", Description="tuned")
    rds.create_db_cluster(DBClusterIdentifier=note("aws_rds_cluster", "orders"), Engine="aurora-postgresql", **login)
    rds.create_db_instance(DBInstanceIdentifier=note("aws_rds_cluster_instance", "orders-1"), DBClusterIdentifier="orders",
                           Engine="aurora-postgresql", DBInstanceClass="db.r6g.large")
    redshift = aws("redshift")
    redshift.create_cluster_subnet_group(ClusterSubnetGroupName=note("aws_redshift_subnet_group", "inner"), Description="inner", SubnetIds=subnets)


def caches(aws, subnets):
    cache = aws("elasticache")
    cache.create_cache_subnet_group(CacheSubnetGroupName=note("aws_elasticache_subnet_group", "inner"), CacheSubnetGroupDescription="inner", SubnetIds=subnets)
    cache.create_cache_cluster(CacheClusterId=note("aws_elasticache_cluster", "pages"), Engine="memcached", CacheNodeType="cache.t3.micro", NumCacheNodes=1)
    note("aws_mq_broker", aws("mq").create_broker(
        BrokerName="orders", EngineType="ACTIVEMQ", EngineVersion="5.18", HostInstanceType="mq.t3.micro", DeploymentMode="SINGLE_INSTANCE",
        PubliclyAccessible=False, AutoMinorVersionUpgrade=True, Users=[{"Username": "app", "Password": CANARY}])["BrokerId"])
    aws("opensearch").create_domain(DomainName=note("aws_opensearch_domain", "search"))


def operations(aws):
    glue = aws("glue")
    glue.create_database(DatabaseInput={"Name": "lake"})
    note("aws_glue_catalog_database", ACCOUNT + ":lake")
    glue.create_crawler(Name=note("aws_glue_crawler", "lake"), Role=ROLE, DatabaseName="lake", Targets={"S3Targets": [{"Path": "s3://plain"}]})
    note("aws_cloudtrail", aws("cloudtrail").create_trail(Name="audit", S3BucketName="plain")["TrailARN"])
    note("aws_guardduty_detector", aws("guardduty").create_detector(Enable=True)["DetectorId"])
    note("aws_prometheus_workspace", aws("amp").create_workspace(alias="shop")["workspaceId"])
    aws("resource-groups").create_group(Name=note("aws_resourcegroups_group", "prod"), ResourceQuery={
        "Type": "TAG_FILTERS_1_0", "Query": '{"ResourceTypeFilters":["AWS::AllSupported"],"TagFilters":[{"Key":"env","Values":["prod"]}]}'})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("endpoint", type=loopback)
    endpoint = parser.parse_args().endpoint
    session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name=REGION)
    config = Config(proxies={}, defaults_mode="legacy", s3={"addressing_style": "path"}, retries={"total_max_attempts": 1}, inject_host_prefix=False)

    def aws(service):
        return session.client(service, endpoint_url=endpoint, config=config)

    vpc, other, subnets, group = network(aws)
    for fill in (people, functions, events, rest_api, edge):
        fill(aws)
    for fill in (containers, storage, databases, caches):
        fill(aws, subnets)
    for fill in (machines, http_api):
        fill(aws, subnets, group)
    gateways(aws, vpc, other, subnets, group)
    operations(aws)
    print(json.dumps(made, indent=1))


if __name__ == "__main__":
    main()
