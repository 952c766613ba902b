package provider_test

import (
	"testing"

	"terraform.local/nubes/internal/sandbox"
	"terraform.local/nubes/internal/tftest"
)

const pollRoute = "GET /instanceOperations/{uid}"

// requestsOf counts the requests that some work makes.
func (c *cloud) requestsOf(work func()) int {
	before := c.Requests("")
	work()
	return c.Requests("") - before
}

// smallStack has three instances, of which the two that are not buckets have one secret each, and ten subresources.
func smallStack() string {
	return block("s3", "backups", `display_name = "backups"`) +
		block("s3bucket", "it", "s3_user_uid = nubes_s3.backups.resource_name", `bucket_name = "it"`) +
		postgres("db", "depends_on = [nubes_s3.backups]") +
		child("postgres_user", "all", "count = 10", "postgres_id = nubes_postgres.db.id", `username = "user${count.index}"`, `role = "app_user"`)
}

func planRequests(c *cloud, w *tftest.Workspace) (withSecrets, without int) {
	w.Config(smallStack())
	w.Apply()
	withSecrets = c.requestsOf(func() { w.WantEmptyPlan() })
	w.Write("provider.tf", `provider "nubes" { store_secrets = false }`)
	return withSecrets, c.requestsOf(func() { w.WantEmptyPlan() })
}

func TestANoChangePlanReadsEachInstanceAndSecretOnce(t *testing.T) {
	withSecrets, without := planRequests(start(t))
	wantEqual(t, "the count of requests", withSecrets, 3+2)
	wantEqual(t, "the count of requests without secrets", without, 3)
}

// bucketRequests counts the requests of an apply that creates one bucket, from its plan on, polls aside.
func bucketRequests(t testing.TB, others int) int {
	c := newCloud(t, sandbox.Options{})
	s3 := c.addBackups()
	_, err := c.Seed("s3bucket", "other", others, sandbox.Params{"s3UserUid": s3})
	c.must(err)
	w := tftest.New(t, tftest.AnyCLI(t), c.endpoint)
	w.Config(block("s3bucket", "uploads", set("s3_user_uid", s3), `bucket_name = "uploads"`))
	w.Succeeds(w.Run("apply", "-auto-approve"))
	// One read on the route of the polls is the form.
	requests := c.Requests("") - (c.RequestsByRoute()[pollRoute] - 1)
	w.WantEmptyPlan()
	return requests
}

func TestCreatingABucketTakesTheSameFewRequestsInAnyAccount(t *testing.T) {
	t.Parallel()
	few, many := bucketRequests(t, 100), bucketRequests(t, 1000)
	if few > 19 || many != few {
		t.Errorf("it took %d requests among 100 instances and %d among 1,000, want at most 19 in both", few, many)
	}
}
