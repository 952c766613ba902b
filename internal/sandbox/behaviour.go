package sandbox

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

//go:embed platform/*.hcl
var platformFiles embed.FS

// platform is what the cloud does beyond its specs. platform/README.md describes the files.
type platform struct {
	Labels     map[string]string `hcl:"labels,optional"`
	FlatCodes  map[string]string `hcl:"flat_codes,optional"`
	Behaviours []*behaviour      `hcl:"service,block"`
}

// anyService names the behaviour of a service that has none of its own.
const anyService = "*"

type behaviour struct {
	Service string `hcl:"service,label"`

	Labels     map[string]string `hcl:"labels,optional"`
	Realms     []string          `hcl:"realms,optional"`
	Defaults   map[string]string `hcl:"defaults,optional"`
	AlsoValid  map[string]string `hcl:"also_valid,optional"`
	References map[string]string `hcl:"references,optional"`

	StoresParams       []string `hcl:"stores_params,optional"`
	KeepsOmitted       bool     `hcl:"keeps_omitted,optional"`
	OnlyWhileSuspended []string `hcl:"only_while_suspended,optional"`
	RetentionDays      int      `hcl:"retention_days,optional"`
	Dependants         string   `hcl:"dependants,optional"`
	Powers             bool     `hcl:"powers_dependants,optional"`
	Clones             []string `hcl:"clones,optional"`

	Let    hcl.Expression `hcl:"let"`
	Unique hcl.Expression `hcl:"unique"`
	Uses   hcl.Expression `hcl:"uses"`
	Out    hcl.Expression `hcl:"out"`
	Vault  hcl.Expression `hcl:"vault"`

	SleepMillis hcl.Expression `hcl:"sleep_ms"`
	Hangs       hcl.Expression `hcl:"hangs"`
	FailsAt     hcl.Expression `hcl:"fails_at"`

	Subresources []*collection `hcl:"subresource,block"`
	Refusals     []refusal     `hcl:"refuse,block"`
	Effects      []effect      `hcl:"effect,block"`
	Additions    []addition    `hcl:"add,block"`
}

// By default the instances that refer to another block its delete. With "stay" they outlive it.
const dependantsGo = "go"

// collection says how the subresources of one kind are kept and shown.
type collection struct {
	Noun        string         `hcl:"noun,label"`
	Key         []string       `hcl:"key,optional"`
	Each        string         `hcl:"each,optional"`
	Within      string         `hcl:"within,optional"`
	Item        hcl.Expression `hcl:"item"`
	Hide        []string       `hcl:"hide,optional"`
	KeyedByName bool           `hcl:"keyed_by_name,optional"`
	Documented  bool           `hcl:"documented,optional"`
	InParams    bool           `hcl:"in_params,optional"`
}

// refusal is a rule that a job enforces.
type refusal struct {
	Name    string         `hcl:"name,label"`
	On      []string       `hcl:"on"`
	When    hcl.Expression `hcl:"when"`
	Because string         `hcl:"because"`
}

// effect is a change that a job makes beyond storing what it was sent.
type effect struct {
	On     []string       `hcl:"on,optional"`
	When   hcl.Expression `hcl:"when"`
	Params hcl.Expression `hcl:"params"`
	Out    hcl.Expression `hcl:"out"`
}

func (e effect) follows(operation string) bool {
	return e.On == nil || slices.Contains(e.On, operation)
}

// addition is a subresource that create makes, in its own instance or in another.
type addition struct {
	Noun string         `hcl:"noun,label"`
	To   hcl.Expression `hcl:"to"`
	Item hcl.Expression `hcl:"item"`
}

var loadPlatform = sync.OnceValues(func() (*platform, error) {
	names, err := fs.Glob(platformFiles, "platform/*.hcl")
	if err != nil {
		return nil, err
	}
	whole := &platform{Labels: map[string]string{}, FlatCodes: map[string]string{}}
	for _, name := range names {
		source, err := platformFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		file, diags := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
		var part platform
		if diags = diags.Extend(gohcl.DecodeBody(file.Body, nil, &part)); diags.HasErrors() {
			return nil, diags
		}
		maps.Copy(whole.Labels, part.Labels)
		maps.Copy(whole.FlatCodes, part.FlatCodes)
		whole.Behaviours = append(whole.Behaviours, part.Behaviours...)
	}
	return whole, nil
})

func (p *platform) behaviourOf(service string) *behaviour {
	for _, b := range p.Behaviours {
		if b.Service == service {
			return b
		}
	}
	return p.behaviourOf(anyService)
}
