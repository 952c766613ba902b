#!/usr/bin/env python3
"""Fill an empty moto with a campus: other types than the shop's, and awkward names and values.

    aws_campus.py http://127.0.0.1:5000

Standard output is a manifest like that of aws_shop.py. An entry with "unlisted" is of a type that the provider cannot list.
"""
import argparse
import io
import json
import zipfile

import boto3
from botocore.config import Config

from aws_shop import REGION, allow, loopback, made, note, policy, tags

CANARY = "CANARY-must-not-reach-any-file"
ODD_TAGS = {"Name": "Главный корпус", "for": "${var.x} and %{if}", "a b/c": 'say "hi" \\ $${', "9": "1234", "empty": ""}


def unlisted(tf_type, import_id):
    made.append({"type": tf_type, "id": import_id, "unlisted": True})
    return import_id


def named(kind, name):
    return [{"ResourceType": kind, "Tags": tags(Name=name)}]


def network(aws):
    ec2 = aws("ec2")
    vpc = note("aws_vpc", ec2.create_vpc(
        CidrBlock="10.7.0.0/16", TagSpecifications=[{"ResourceType": "vpc", "Tags": tags(**ODD_TAGS)}])["Vpc"]["VpcId"])
    subnets = [note("aws_subnet", ec2.create_subnet(
        VpcId=vpc, CidrBlock=f"10.7.{i}.0/24", AvailabilityZone=REGION + "ab"[i % 2], TagSpecifications=named("subnet", name),
    )["Subnet"]["SubnetId"]) for i, name in enumerate(("Lab A", "lab-a", "lab_a_2", "1st floor", "研究室", "Café"))]
    group = note("aws_security_group", ec2.create_security_group(GroupName="Staff (all)", Description="staff", VpcId=vpc)["GroupId"])
    for peer in ({"UserIdGroupPairs": [{"GroupId": group}]}, {"Ipv6Ranges": [{"CidrIpv6": "::/0"}]}):
        reply = ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[{"IpProtocol": "tcp", "FromPort": 0, "ToPort": 22, **peer}])
        note("aws_vpc_security_group_ingress_rule", reply["SecurityGroupRules"][0]["SecurityGroupRuleId"])

    address = note("aws_eip", ec2.allocate_address(Domain="vpc", TagSpecifications=named("elastic-ip", "nat"))["AllocationId"])
    nat = note("aws_nat_gateway", ec2.create_nat_gateway(
        SubnetId=subnets[0], AllocationId=address, ConnectivityType="public",
        TagSpecifications=named("natgateway", "nat"))["NatGateway"]["NatGatewayId"])
    table = note("aws_route_table", ec2.create_route_table(VpcId=vpc, TagSpecifications=named("route-table", "inner"))["RouteTable"]["RouteTableId"])
    ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", NatGatewayId=nat)
    note("aws_route", f"{table}_0.0.0.0/0")
    note("aws_vpc_endpoint", ec2.create_vpc_endpoint(
        VpcId=vpc, ServiceName=f"com.amazonaws.{REGION}.s3", VpcEndpointType="Gateway")["VpcEndpoint"]["VpcEndpointId"])
    return vpc, subnets, group


def machines(aws, subnets, group):
    ec2 = aws("ec2")
    image = ec2.describe_images(Owners=["amazon"])["Images"][0]["ImageId"]
    script = "#!/bin/sh\necho \"${HOME}\" 100%{x}\nEOT\n"
    instance = note("aws_instance", ec2.run_instances(
        ImageId=image, InstanceType="t3.micro", MinCount=1, MaxCount=1, SubnetId=subnets[0], SecurityGroupIds=[group],
        UserData=script, TagSpecifications=named("instance", "Build Server #1"))["Instances"][0]["InstanceId"])
    volume = note("aws_ebs_volume", ec2.create_volume(
        AvailabilityZone=REGION + "a", Size=20, VolumeType="gp3", TagSpecifications=named("volume", "scratch"))["VolumeId"])
    ec2.attach_volume(Device="/dev/sdf", InstanceId=instance, VolumeId=volume)
    note("aws_volume_attachment", f"/dev/sdf:{volume}:{instance}")
    note("aws_launch_template", ec2.create_launch_template(LaunchTemplateName="workers", LaunchTemplateData={
        "ImageId": image, "InstanceType": "t3.small", "SecurityGroupIds": [group]})["LaunchTemplate"]["LaunchTemplateId"])
    return instance


def balancer(aws, vpc, subnets, group, instance):
    elb = aws("elbv2")
    lb = elb.create_load_balancer(Name="portal", Subnets=subnets[:2], SecurityGroups=[group])["LoadBalancers"][0]
    targets = note("aws_lb_target_group", elb.create_target_group(
        Name="portal", Protocol="HTTP", Port=8080, VpcId=vpc, HealthCheckPath="/up")["TargetGroups"][0]["TargetGroupArn"])
    elb.register_targets(TargetGroupArn=targets, Targets=[{"Id": instance, "Port": 8080}])
    note("aws_lb_target_group_attachment", f"{targets},{instance},8080")
    forward = [{"Type": "forward", "TargetGroupArn": targets}]
    listener = note("aws_lb_listener", elb.create_listener(
        LoadBalancerArn=note("aws_lb", lb["LoadBalancerArn"]), Protocol="HTTP", Port=80, DefaultActions=forward)["Listeners"][0]["ListenerArn"])
    note("aws_lb_listener_rule", elb.create_rule(ListenerArn=listener, Priority=10, Actions=forward, Conditions=[
        {"Field": "path-pattern", "PathPatternConfig": {"Values": ["/api/*"]}}])["Rules"][0]["RuleArn"])
    return lb


def names(aws, lb):
    dns = aws("route53")
    zone = note("aws_route53_zone", dns.create_hosted_zone(Name="campus.example", CallerReference="1")["HostedZone"]["Id"].split("/")[-1])
    for name, kind, rest in (
        ("www", "CNAME", {"TTL": 0, "ResourceRecords": [{"Value": lb["DNSName"]}]}),
        ("_dmarc", "TXT", {"TTL": 300, "ResourceRecords": [{"Value": '"v=DMARC1; p=none"'}]}),
        ("www2", "A", {"SetIdentifier": "blue_1", "Weight": 0, "TTL": 60, "ResourceRecords": [{"Value": "192.0.2.1"}]}),
        ("www2", "A", {"SetIdentifier": "green", "Weight": 5, "TTL": 60, "ResourceRecords": [{"Value": "192.0.2.2"}]}),
        ("portal", "A", {"AliasTarget": {"HostedZoneId": lb["CanonicalHostedZoneId"], "DNSName": lb["DNSName"], "EvaluateTargetHealth": False}}),
    ):
        dns.change_resource_record_sets(HostedZoneId=zone, ChangeBatch={"Changes": [
            {"Action": "CREATE", "ResourceRecordSet": {"Name": f"{name}.campus.example", "Type": kind, **rest}}]})
        note("aws_route53_record", "_".join(filter(None, (zone, f"{name}.campus.example", kind, rest.get("SetIdentifier")))))


def people(aws):
    iam = aws("iam")
    rules = note("aws_iam_policy", iam.create_policy(
        PolicyName="Read+List", Path="/campus/", PolicyDocument=policy(allow("s3:List*", Resource="*")))["Policy"]["Arn"])
    user = note("aws_iam_user", "j.doe@campus.example")
    iam.create_user(UserName=user, Path="/staff/")
    iam.attach_user_policy(UserName=user, PolicyArn=rules)
    note("aws_iam_user_policy_attachment", f"{user}/{rules}")
    note("aws_iam_access_key", iam.create_access_key(UserName=user)["AccessKey"]["AccessKeyId"])
    iam.create_group(GroupName=unlisted("aws_iam_group", "staff"))
    iam.attach_group_policy(GroupName="staff", PolicyArn=rules)
    note("aws_iam_group_policy_attachment", f"staff/{rules}")
    return iam.create_role(RoleName=note("aws_iam_role", "2fa,runner"), Path="/service-role/", MaxSessionDuration=7200, AssumeRolePolicyDocument=policy(
        allow("sts:AssumeRole", Principal={"Service": ["lambda.amazonaws.com", "states.amazonaws.com"]})))["Role"]["Arn"]


def functions(aws, role):
    code = io.BytesIO()
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("main.py", "def run(event, context): pass\n")
    function = aws("lambda").create_function(
        FunctionName=note("aws_lambda_function", "gradeEssays"), Runtime="python3.12", Role=role, Handler="main.run", Timeout=30,
        Code={"ZipFile": code.getvalue()}, Environment={"Variables": {"DB_PASSWORD": CANARY, "MODE": "1234"}})["FunctionArn"]
    events = aws("events")
    rule = events.put_rule(Name="nightly", ScheduleExpression="cron(0 3 * * ? *)", State="DISABLED")["RuleArn"]
    note("aws_cloudwatch_event_rule", "nightly")
    events.put_targets(Rule="nightly", Targets=[{"Id": "grade", "Arn": function, "Input": '{"all": true}'}])
    note("aws_cloudwatch_event_target", "default/nightly/grade")
    aws("lambda").add_permission(
        FunctionName="gradeEssays", StatementId="nightly", Action="lambda:InvokeFunction", Principal="events.amazonaws.com", SourceArn=rule)
    note("aws_lambda_permission", "gradeEssays/nightly")
    logs, group = aws("logs"), note("aws_cloudwatch_log_group", "/aws/lambda/gradeEssays")
    logs.create_log_group(logGroupName=group)
    logs.put_metric_filter(logGroupName=group, filterName="errors", filterPattern="", metricTransformations=[
        {"metricName": "Errors", "metricNamespace": "Campus", "metricValue": "1", "defaultValue": 0}])
    note("aws_cloudwatch_log_metric_filter", f"{group}:errors")


def gateways(aws):
    rest = aws("apigateway")
    api = note("aws_api_gateway_rest_api", rest.create_rest_api(name="Campus API")["id"])
    path = rest.create_resource(restApiId=api, parentId=rest.get_resources(restApiId=api)["items"][0]["id"], pathPart="{course+}")["id"]
    note("aws_api_gateway_resource", f"{api}/{path}")
    at = {"restApiId": api, "resourceId": path, "httpMethod": "GET"}
    rest.put_method(**at, authorizationType="NONE")
    rest.put_integration(**at, type="MOCK", timeoutInMillis=5000, requestTemplates={"application/json": '{"statusCode": 200}'})
    rest.put_method_response(**at, statusCode="200")
    for tf_type, suffix in (("method", ""), ("integration", ""), ("method_response", "/200")):
        note(f"aws_api_gateway_{tf_type}", f"{api}/{path}/GET{suffix}")
    http = aws("apigatewayv2")
    api = note("aws_apigatewayv2_api", http.create_api(Name="hooks", ProtocolType="HTTP")["ApiId"])
    note("aws_apigatewayv2_route", api + "/" + http.create_route(ApiId=api, RouteKey="POST /hook/{id}")["RouteId"])


def data(aws, subnets, group):
    s3 = aws("s3")
    for bucket in ("2024.theses", "campus-logs"):
        s3.create_bucket(Bucket=note("aws_s3_bucket", bucket))
    s3.put_bucket_lifecycle_configuration(Bucket=note("aws_s3_bucket_lifecycle_configuration", "campus-logs"), LifecycleConfiguration={
        "Rules": [{"ID": "expire", "Status": "Enabled", "Filter": {"Prefix": "old/"}, "Expiration": {"Days": 30}}]})
    s3.put_bucket_encryption(Bucket=note("aws_s3_bucket_server_side_encryption_configuration", "2024.theses"), ServerSideEncryptionConfiguration={
        "Rules": [{"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}}]})
    s3.put_bucket_ownership_controls(Bucket=note("aws_s3_bucket_ownership_controls", "2024.theses"), OwnershipControls={
        "Rules": [{"ObjectOwnership": "BucketOwnerEnforced"}]})
    rds = aws("rds")
    rds.create_db_subnet_group(DBSubnetGroupName=note("aws_db_subnet_group", "records"), DBSubnetGroupDescription="Записи", SubnetIds=subnets[:2])
    rds.create_db_instance(DBInstanceIdentifier=unlisted("aws_db_instance", "records"), Engine="postgres", DBInstanceClass="db.t3.micro",
                           AllocatedStorage=20, MasterUsername="registrar", MasterUserPassword=CANARY, DBSubnetGroupName="records",
                           VpcSecurityGroupIds=[group], BackupRetentionPeriod=0)
    aws("kinesis").create_stream(StreamName=unlisted("aws_kinesis_stream", "badge-scans"), ShardCount=2)
    secret = aws("secretsmanager").create_secret(Name="campus/ldap", SecretString=json.dumps({"password": CANARY}))
    note("aws_secretsmanager_secret_version", note("aws_secretsmanager_secret", secret["ARN"]) + "|" + secret["VersionId"])
    sqs = aws("sqs")
    queue = note("aws_sqs_queue", sqs.create_queue(QueueName="Print_Jobs", Attributes={"DelaySeconds": "5"})["QueueUrl"])
    sqs.set_queue_attributes(QueueUrl=note("aws_sqs_queue_policy", queue), Attributes={"Policy": policy(
        allow("sqs:SendMessage", Principal={"Service": "events.amazonaws.com"}, Resource=f"arn:aws:sqs:{REGION}:123456789012:Print_Jobs"))})


def containers(aws, role):
    ecr, ecs = aws("ecr"), aws("ecs")
    repository = ecr.create_repository(repositoryName=note("aws_ecr_repository", "campus/portal"))["repository"]["repositoryUri"]
    ecr.set_repository_policy(repositoryName=note("aws_ecr_repository_policy", "campus/portal"),
                              policyText=policy(allow("ecr:BatchGetImage", Sid="pull", Principal={"AWS": role})))
    ecs.create_cluster(clusterName=unlisted("aws_ecs_cluster", "campus"))
    note("aws_ecs_task_definition", ecs.register_task_definition(family="portal", executionRoleArn=role, containerDefinitions=[{
        "name": "web", "image": repository + ":1.2", "memory": 256,
        "environment": [{"name": "API_TOKEN", "value": CANARY}, {"name": "LANG", "value": "ru_RU"},
                        {"name": "DATABASE", "value": f"postgres://portal:{CANARY}@db.campus.example/portal"}],
    }])["taskDefinition"]["taskDefinitionArn"])
    # Not in the manifest: the provider crashes on moto's description of a service.
    ecs.create_service(cluster="campus", serviceName="portal", taskDefinition="portal:1", desiredCount=0)
    aws("ssm").create_document(Name=note("aws_ssm_document", "Campus-Patch"), DocumentType="Command", DocumentFormat="YAML", Content=(
        "schemaVersion: '2.2'\nmainSteps:\n  - action: aws:runShellScript\n    name: patch\n    inputs:\n      runCommand: ['echo ${USER}']\n"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("endpoint", type=loopback)
    endpoint = parser.parse_args().endpoint
    session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name=REGION)
    config = Config(proxies={}, defaults_mode="legacy", s3={"addressing_style": "path"}, retries={"total_max_attempts": 1})

    def aws(service):
        return session.client(service, endpoint_url=endpoint, config=config)

    vpc, subnets, group = network(aws)
    names(aws, balancer(aws, vpc, subnets, group, machines(aws, subnets, group)))
    role = people(aws)
    functions(aws, role)
    gateways(aws)
    data(aws, subnets, group)
    containers(aws, role)
    print(json.dumps(made, indent=1))


if __name__ == "__main__":
    main()
