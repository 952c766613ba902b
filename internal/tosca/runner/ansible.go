package runner

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/tosca/value"
)

//go:embed nubes_outputs.py
var callback []byte

// Ansible runs a playbook with its inputs as variables. What it gives to set_stats are its outputs.
// Its one host is this machine, or the one in the input ansible_host.
type Ansible struct{}

// Run implements Runner.
func (Ansible) Run(ctx context.Context, job Job) (map[string]any, error) {
	playbook, err := unpack(job, job.Dir)
	if err != nil {
		return nil, err
	}
	variables, err := yaml.Marshal(literalYAML(job.Inputs))
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(job.Dir, ".run")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	inventory := "localhost ansible_connection=local ansible_python_interpreter='{{ ansible_playbook_python }}'\n"
	if job.Inputs["ansible_host"] != nil {
		inventory = "target\n"
	}
	// Ansible loads the callbacks beside a playbook, whatever its configuration says.
	dir, in := filepath.Dir(playbook), func(name string) string { return filepath.Join(scratch, name) }
	plugins := filepath.Join(dir, "callback_plugins")
	if err := errors.Join(
		os.MkdirAll(plugins, 0o700),
		os.WriteFile(filepath.Join(plugins, "nubes_outputs.py"), callback, 0o600),
		os.WriteFile(in("inventory"), []byte(inventory), 0o600),
		os.WriteFile(in("inputs.yaml"), variables, 0o600),
	); err != nil {
		return nil, err
	}
	env := []string{"NUBES_TOSCA_OUTPUTS=" + in("outputs.json"), "ANSIBLE_HOST_PATTERN_MISMATCH=error", "ANSIBLE_NOCOLOR=1"}
	if err := execute(ctx, job, dir, env, "ansible-playbook", "--inventory", in("inventory"), "--extra-vars", "@"+in("inputs.yaml"), playbook); err != nil {
		return nil, err
	}
	var outputs map[string]any
	saved, err := os.ReadFile(in("outputs.json"))
	if err != nil {
		return nil, fmt.Errorf("the playbook's results were not saved: %w", err)
	}
	return outputs, value.Decode(saved, &outputs)
}

// literalYAML writes a value so that Ansible takes no part of it for a template.
func literalYAML(v any) *yaml.Node {
	switch v := v.(type) {
	case map[string]any:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for name, member := range v {
			n.Content = append(n.Content, literalYAML(name), literalYAML(member))
		}
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v {
			n.Content = append(n.Content, literalYAML(item))
		}
		return n
	case string:
		n := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: v}
		// Only where it matters: under this tag, Ansible reads "123" as a number.
		if strings.Contains(v, "{") || strings.HasPrefix(v, "#jinja2") {
			n.Tag = "!unsafe"
		}
		return n
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value.JSON(v)}
}
