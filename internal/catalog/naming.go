package catalog

import (
	"regexp"
	"slices"
	"strings"
)

var (
	wordStart    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymEnd   = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	notInAName   = regexp.MustCompile(`[^a-z0-9_]`)
	leadingDigit = regexp.MustCompile(`^[0-9]`)
)

// takenNames cannot name a top-level parameter: Terraform or the provider gives them a meaning.
var takenNames = []string{
	"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner",
	"id", "resource_name", "status", "suspended", "timeouts", "operation_timeout", "log_level", "git_revision", "reconcile_trigger",
	"adopt_existing_on_create", "keep_on_destroy", "suspend_on_destroy", "delete_on_destroy", "skip_missing_on_delete", "run_id",
	"state_params", "state_params_flat", "state_out", "state_out_flat", "vault_url", "vault_user_path", "vault_fields", "vault_secrets",
}

// SnakeCase turns an API code into an attribute name: resourceCPU into resource_cpu, s3UserUid into s3_user_uid.
func SnakeCase(code string) string {
	name := acronymEnd.ReplaceAllString(wordStart.ReplaceAllString(code, "${1}_$2"), "${1}_$2")
	return leadingDigit.ReplaceAllString(notInAName.ReplaceAllString(strings.ToLower(name), "_"), "_$0")
}

func attributeName(code string, topLevel bool) string {
	name := SnakeCase(code)
	if topLevel && slices.Contains(takenNames, name) {
		return name + "_param"
	}
	return name
}
