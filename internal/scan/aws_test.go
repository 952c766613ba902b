//go:build peers

package scan_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform.local/nubes/internal/tftest"
)

// The emulator may cut a connection, so a request has more than one attempt; the default of 25 would sit on its 500s.
var awsSettings = []string{"s3_use_path_style=true", "skip_metadata_api_check=true", "max_retries=3"}

// serversPrefix returns the conda prefix that `make test-peers` installs for these tests.
func serversPrefix(t testing.TB) string {
	t.Helper()
	prefix := os.Getenv("NUBES_SERVERS")
	if prefix == "" {
		t.Fatal("NUBES_SERVERS is not set: run `make test-peers`")
	}
	return prefix
}

// estate is an AWS emulator and the manifest of what a script has made in it.
type estate struct {
	url     string
	objects []struct {
		Type, ID   string
		ListConfig map[string]string `json:"list_config"`
		Unlisted   bool
	}
}

func newEstate(t testing.TB, script string, args ...string) *estate {
	t.Helper()
	e := &estate{url: tftest.Moto(t)}
	w := tftest.NewEmpty(t, tftest.CLI{}, "")
	w.UseMoto(e.url)
	path := filepath.Join(tftest.Root(t), "internal", "scan", "testdata", script)
	result := w.Succeeds(w.StartProgram(tftest.Peer(t, "python"), append([]string{"-B", path, e.url}, args...)...).Wait())
	check(t, json.Unmarshal([]byte(result.Stdout), &e.objects))
	return e
}

func (e *estate) site(t testing.TB, cli tftest.CLI) site {
	s := site{tftest.NewEmpty(t, cli, ""), t, "aws"}
	s.MirrorPeers("aws")
	s.UseMoto(e.url)
	s.Setenv("GOGC", "")
	s.Setenv("PATH", filepath.Join(serversPrefix(t), "bin")+":"+os.Getenv("PATH"))
	s.Setenv("AWS_MAX_ATTEMPTS", "3")
	return s
}

func awsFlags(more ...string) []string {
	for _, setting := range awsSettings {
		more = append(more, "--config", setting)
	}
	return more
}

// flags select the manifest's types. Only those that cannot be listed get their IDs.
func (e *estate) flags(s site) []string {
	types, ids := map[string]bool{}, ""
	for _, object := range e.objects {
		types[object.Type] = true
		if object.Unlisted {
			ids += object.Type + " " + object.ID + "\n"
		}
	}
	flags := awsFlags("--write-secrets", "--types", strings.Join(slices.Sorted(maps.Keys(types)), ","))
	if ids != "" {
		flags = append(flags, "--ids", s.input("ids", ids))
	}
	return flags
}

var queueHost = regexp.MustCompile(`^https?://[^/]+`)

// wantAll demands every object of the manifest, once.
func (e *estate) wantAll(t testing.TB, o outcome) {
	t.Helper()
	imported := map[string]int{}
	for _, entry := range o.Imported {
		imported[entry.Type+" "+queueHost.ReplaceAllString(entry.ID, "")]++
	}
	for _, object := range e.objects {
		if n := imported[object.Type+" "+queueHost.ReplaceAllString(object.ID, "")]; n != 1 {
			t.Errorf("%s %s is imported %d times", object.Type, object.ID, n)
		}
	}
}

// scanInEachCLI has each CLI scan the estate and plan the result, which must be the same bytes, and returns that.
func (e *estate) scanInEachCLI(t *testing.T) outcome {
	var outcomes []outcome
	for _, cli := range tftest.CLIs(t) {
		s := e.site(t, cli)
		outcomes = append(outcomes, s.scanClean(e.flags(s)...))
		s.Succeeds(s.Run("fmt", "-check", "-diff"))
		wantEqual(t, outcomes[0].files, outcomes[len(outcomes)-1].files)
	}
	e.wantAll(t, outcomes[0])
	return outcomes[0]
}

func TestPeersAWSShop(t *testing.T) {
	t.Parallel()
	e := newEstate(t, "aws_shop.py")
	wantEqual(t, 54, len(e.objects))
	all := e.scanInEachCLI(t)
	run := func(name string, test func(t *testing.T, o outcome)) {
		t.Run(name, func(t *testing.T) {
			o := all
			o.t = t
			test(t, o)
		})
	}

	run("rejected zeros and conflicts go", func(t *testing.T, o outcome) {
		o.wantBody("aws_subnet.shop1_public_a", `vpc_id = aws_vpc.shop1_vpc.id availability_zone = "us-east-1a" cidr_block = "10.20.0.0/24"
			map_public_ip_on_launch = true tags = { Name = "shop1-public-a" env = "prod" }`)
		wantText(t, fmt.Sprint(arguments(o.entry("aws_subnet.shop1_public_a").Removed)), "availability_zone_id", "enable_lni_at_device_index")
		wantText(t, fmt.Sprint(arguments(o.entry("aws_dynamodb_table.shop1_carts").Removed)), "point_in_time_recovery[0].recovery_period_in_days")
		wantText(t, o.resource("aws_sqs_queue.shop1_payments_fifo"), "kms_master_key_id = aws_kms_key.shop1_data.arn")
	})
	run("a real zero stays", func(t *testing.T, o outcome) {
		wantText(t, o.resource("aws_sqs_queue.shop1_jobs"), "visibility_timeout_seconds = 0")
		wantNoText(t, o.resource("aws_sqs_queue.shop1_dead"), "visibility_timeout_seconds")
	})
	run("what a list lacks is read", func(t *testing.T, o outcome) {
		wantText(t, o.resource("aws_iam_role.shop1_api"), `tags = { env = "prod" }`)
	})
	run("only defaults of the provider and spacing are ignored", func(t *testing.T, o outcome) {
		wantEqual(t, map[string][]string{
			"aws_secretsmanager_secret.shop1_payment_key":  {"force_overwrite_replica_secret", "recovery_window_in_days"},
			"aws_sns_topic_subscription.shop1_events_jobs": {"confirmation_timeout_in_minutes", "endpoint_auto_confirms"},
			"aws_sqs_queue.shop1_jobs":                     {"redrive_policy"},
		}, o.ignored())
		wantText(t, o.Stdout, "aws_sqs_queue.shop1_jobs: redrive_policy")
	})
	run("a secret is a variable", func(t *testing.T, o outcome) {
		wantText(t, o.resource("aws_ssm_parameter.shop1_db_password"), "value = var.ssm_parameter_shop1_db_password_value")
		wantText(t, o.files["secrets.auto.tfvars"], canary)
	})
	run("a policy is encoded, escaped and linked", func(t *testing.T, o outcome) {
		wantText(t, o.resource("aws_iam_policy.shop1_own_folder"), "policy = jsonencode({", `"${aws_s3_bucket.shop1_uploads.arn}/$${aws:username}/*"`)
	})
	run("what the cloud made is skipped with a reason", func(t *testing.T, o outcome) {
		wantText(t, o.Stdout, "aws_kms_alias (14): AWS makes and manages this alias", "aws_route (4): the local route comes with its table",
			"aws_security_group (2): the default group", "aws_s3_bucket_versioning (2): versioning was never enabled")
	})
	run("a rule has one owner, and groups that admit each other form no cycle", func(t *testing.T, o outcome) {
		wantNoText(t, o.files["aws_security_group.tf"]+o.files["aws_route_table.tf"], "ingress {", "route {")
		wantText(t, o.resource("aws_vpc_security_group_ingress_rule.shop1_web_api_9100"), "referenced_security_group_id = aws_security_group.shop1_api.id")
		wantText(t, o.resource("aws_vpc_security_group_ingress_rule.shop1_api_web_8080"), "referenced_security_group_id = aws_security_group.shop1_web.id")
		o.wantBody("aws_iam_role_policy_attachment.shop1_api_read_assets",
			"policy_arn = aws_iam_policy.shop1_read_assets.arn role = aws_iam_role.shop1_api.name")
	})
	run("nothing computed or empty is written", func(t *testing.T, o outcome) {
		needless := regexp.MustCompile(`(?m)^  (arn|id|region|tags_all|timeouts) .*|.*= (null|""|\[\]|\{\})$`)
		for name, code := range o.files {
			if line := needless.FindString(code); line != "" && strings.HasPrefix(name, "aws_") {
				t.Errorf("%s has the line %q", name, line)
			}
		}
	})

	t.Run("rules stay inline where they have no resources of their own", func(t *testing.T) {
		o := e.site(t, tftest.AnyCLI(t)).scanClean(awsFlags("--types", "aws_security_group,aws_route_table")...)
		wantText(t, o.resource("aws_route_table.shop1_public"), `route { cidr_block = "0.0.0.0/0" gateway_id = "igw-`)
		// Either may refer to the other, but not both.
		mutual := oneLine(o.resource("aws_security_group.shop1_api") + o.resource("aws_security_group.shop1_web"))
		wantEqual(t, []int{1, 1}, []int{strings.Count(mutual, "security_groups = [aws_security_group."), strings.Count(mutual, `security_groups = ["sg-`)})
		wantText(t, o.resource("aws_security_group.shop1_db"), "security_groups = [aws_security_group.shop1_api.id]")
	})
	t.Run("a scan of all types keeps what it can list, also without the AWS CLI", func(t *testing.T) {
		s := e.site(t, tftest.AnyCLI(t))
		s.Setenv("PATH", t.TempDir())
		o := s.scan(1, awsFlags("--write-secrets")...)
		wantText(t, o.Stdout, "other types: the command aws failed: aws is not on PATH")
		const allTypes, wanted = 1659, 200
		if searched := allTypes - len(o.NotSearched); searched < wanted {
			t.Errorf("only %d types were searched", searched)
		}
		e.wantAll(t, o)
		wantText(t, describe(o.Unresolved), "aws_cloudwatch_metric_alarm : the list failed")
		wantText(t, describe(o.Skipped), "aws_securityhub_standards_control : not listed: its list needs standards_subscription_arn")
		s.wantImportsOnly(o)
	})
}

func TestPeersAWSCampus(t *testing.T) {
	t.Parallel()
	e := newEstate(t, "aws_campus.py")
	o := e.scanInEachCLI(t)
	// Moto leaves out attributes of the filter, the balancer and the gateway that AWS itself reports.
	wantEqual(t, []string{
		"aws_cloudwatch_log_metric_filter.errors", "aws_db_instance.records", "aws_lb.portal", "aws_nat_gateway.nat", "aws_secretsmanager_secret.campus_ldap",
	}, slices.Sorted(maps.Keys(o.ignored())))
	wantEqual(t, []string{"skip_final_snapshot"}, o.ignored()["aws_db_instance.records"])
	wantText(t, o.resource("aws_route53_record.portal_campus_example_a"), "name = aws_lb.portal.dns_name")
	wantText(t, o.resource("aws_ecs_task_definition.portal"),
		`"${aws_ecr_repository.campus_portal.repository_url}:1.2"`, "nonsensitive(var.ecs_task_definition_portal_api_token)")
	wantText(t, o.resource("aws_lb.portal"), "subnets = [aws_subnet.lab_a")
	wantText(t, describe(o.Skipped), "its instance holds the root volume", "the name servers come with their zone")

	t.Run("a crash of the provider loses only the type that causes it", func(t *testing.T) {
		s := e.site(t, tftest.AnyCLI(t))
		o := s.scan(1, awsFlags("--types", "aws_ecs_cluster,aws_ecs_service,aws_vpc", "--ids", s.input("ids", "aws_ecs_cluster campus"))...)
		wantText(t, describe(o.Unresolved), `aws_ecs_service : the list with cluster = "campus" failed: the provider crashed: panic:`)
		wantEqual(t, []string{"aws_ecs_cluster.campus", "aws_vpc.glavnyy_korpus"}, o.addresses())
		wantText(t, o.Stdout, "2 plan clean")
	})
}

func TestPeersAWSRecipe(t *testing.T) {
	t.Parallel()
	e := newEstate(t, "aws_sampler.py")
	types := map[string]bool{}
	for _, object := range e.objects {
		types[object.Type] = true
	}
	wantEqual(t, namedIn(t, "Tried on the emulator", "aws"), types)
	s := e.site(t, tftest.AnyCLI(t))
	o := s.scanClean(e.flags(s)...)
	e.wantAll(t, o)
	wantEqual(t, len(e.objects), len(o.Imported))
	wantText(t, o.resource("aws_db_instance.records"), "prevent_destroy = true")
	wantNoText(t, o.files["aws_db_instance.tf"]+o.files["aws_rds_cluster.tf"], "skip_final_snapshot = true")
	wantText(t, o.resource("aws_iam_openid_connect_provider.id_example"), `url = "https://id.example"`)
}
