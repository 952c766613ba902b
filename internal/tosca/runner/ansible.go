package runner

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/tosca/value"
)

//go:embed nubes_outputs.py
var callback []byte

// Ansible runs a playbook with its inputs as variables. What it gives to set_stats are its outputs.
// Its one host is that of the job, the one in the input ansible_host, or else this machine.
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
	inventory, err := inventoryFor(ctx, job)
	if err != nil {
		return nil, err
	}
	// Ansible loads the callbacks beside a playbook, whatever its configuration says.
	dir, in := filepath.Dir(playbook), func(name string) string { return filepath.Join(scratch, name) }
	plugins := filepath.Join(dir, "callback_plugins")
	if err := errors.Join(
		os.MkdirAll(plugins, 0o700),
		os.WriteFile(filepath.Join(plugins, "nubes_outputs.py"), callback, 0o600),
		os.WriteFile(in("inventory.yaml"), inventory, 0o600),
		os.WriteFile(in("inputs.yaml"), variables, 0o600),
	); err != nil {
		return nil, err
	}
	env := []string{"NUBES_TOSCA_OUTPUTS=" + in("outputs.json"), "ANSIBLE_HOST_PATTERN_MISMATCH=error", "ANSIBLE_NOCOLOR=1"}
	play := job.process("ansible-playbook", "--inventory", in("inventory.yaml"), "--extra-vars", "@"+in("inputs.yaml"), playbook)
	play.dir, play.env = dir, env
	if err := play.run(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", job.Entry, err)
	}
	var outputs map[string]any
	saved, err := os.ReadFile(in("outputs.json"))
	if err != nil {
		return nil, fmt.Errorf("the playbook's results were not saved: %w", err)
	}
	return outputs, value.Decode(saved, &outputs)
}

// inventoryFor returns the inventory of a job, once its host answers.
func inventoryFor(ctx context.Context, job Job) ([]byte, error) {
	name, variables := "target", map[string]any{}
	if job.Host != nil {
		input := func(name string) string { return value.Text(job.Inputs[name]) }
		host := *job.Host
		host.Port, host.User = cmp.Or(input("ansible_port"), host.Port), cmp.Or(input("ansible_user"), input("ansible_ssh_user"), host.User)
		job.Host = &host
		// Inputs may give Ansible a key or a password that ssh alone does not have.
		ownLogin := slices.ContainsFunc(loginVariables, func(name string) bool { return job.Inputs[name] != nil })
		if _, err := reach(ctx, job, "true", "", ownLogin); err != nil {
			return nil, err
		}
		for name, text := range map[string]string{"ansible_host": host.Address, "ansible_port": host.Port, "ansible_user": host.User} {
			if text != "" {
				variables[name] = text
			}
		}
	} else if job.Inputs["ansible_host"] == nil {
		name = "localhost"
	}
	hosts := literalYAML(map[string]any{name: variables})
	if name == "localhost" {
		local := map[string]string{"ansible_connection": "local", "ansible_python_interpreter": "{{ ansible_playbook_python }}"}
		if err := hosts.Content[1].Encode(local); err != nil {
			return nil, err
		}
	}
	return yaml.Marshal(map[string]map[string]*yaml.Node{"all": {"hosts": hosts}})
}

var loginVariables = []string{"ansible_password", "ansible_ssh_pass", "ansible_private_key_file", "ansible_ssh_private_key_file"}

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
