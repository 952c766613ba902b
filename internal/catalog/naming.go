package catalog

import (
	"slices"
	"strings"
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
	within := func(i int, first, last byte) bool {
		return i >= 0 && i < len(code) && first <= code[i] && code[i] <= last
	}
	upper := func(i int) bool { return within(i, 'A', 'Z') }
	lower := func(i int) bool { return within(i, 'a', 'z') }
	digit := func(i int) bool { return within(i, '0', '9') }
	var name strings.Builder
	for i, char := range code {
		if upper(i) && (lower(i-1) || digit(i-1) || upper(i-1) && lower(i+1)) || i == 0 && digit(i) {
			name.WriteByte('_')
		}
		if !upper(i) && !lower(i) && !digit(i) {
			char = '_'
		}
		name.WriteRune(char)
	}
	return strings.ToLower(name.String())
}

// A name that is taken gets this after it.
const takenSuffix = "_param"

func attributeName(code string, topLevel bool) string {
	name := SnakeCase(code)
	if topLevel && slices.Contains(takenNames, name) {
		return name + takenSuffix
	}
	return name
}
