package provider_test

import (
	"fmt"
	"strings"

	"terraform.local/nubes/internal/sandbox"
)

// block writes a resource that is named in the cloud as it is labelled.
func block(kind, name string, lines ...string) string {
	return fmt.Sprintf("resource \"nubes_%s\" %q {\n  resource_name = %q\n  %s\n}\n", kind, name, name, strings.Join(lines, "\n  "))
}

// child writes a subresource.
func child(kind, label string, lines ...string) string {
	return fmt.Sprintf("resource \"nubes_%s\" %q {\n  %s\n}\n", kind, label, strings.Join(lines, "\n  "))
}

func set(attribute, text string) string { return fmt.Sprintf("%s = %q", attribute, text) }

func importBlock(address, id string) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", address, id)
}

const (
	noAccess   = `access_configuration = { master_ip_space = "no-needed" }`
	noAccesses = `access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }`
	backups    = `backup_configuration = { s3_uid = "backups" }`
	adopt      = "adopt_existing_on_create = true"
	cpu        = "clusterConfiguration.cpu"
)

func redis(name string, lines ...string) string {
	return block("redis", name, append(lines, noAccesses)...)
}

func postgres(name string, lines ...string) string {
	return block("postgres", name, append(lines, noAccesses, backups)...)
}

func dummy(name string, lines ...string) string {
	return block("dummy", name, append(lines, `resource_realm = "dummy"`, `arr = "test"`)...)
}

func sized(members string) string { return "cluster_configuration = { " + members + " }" }

// addBackups makes the S3 account that the constant backups names.
func (c *cloud) addBackups() string {
	return c.add("s3", "backups", sandbox.Params{"displayName": "backups"})
}

// put makes an instance with the form's defaults and no check.
func (c *cloud) put(service, name string, params sandbox.Params) string {
	c.t.Helper()
	uid, err := c.Put(service, name, params)
	c.must(err)
	return uid
}

// resize changes a member of clusterConfiguration as in the web console.
func (c *cloud) resize(service, name, member string, value int) {
	c.t.Helper()
	c.must(c.Run(c.only(service, name).UID, "modify", sandbox.Params{"clusterConfiguration": map[string]any{member: value}}))
}
