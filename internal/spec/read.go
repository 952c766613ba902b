package spec

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/yamlfile"
)

// Limits on one spec file. The largest real one has 15 kB, 150 parameters and one level of members.
const (
	maxFileSize = 4 << 20
	maxParams   = 10_000
	maxNesting  = 4
)

// Error is a fault in a spec file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// ReadDir parses the .yaml and .yml files directly in dir and returns their services in order of id.
// It reports the first fault of every bad file, and refuses two files with one service id or name.
func ReadDir(fsys fs.FS, dir string) ([]*Service, error) {
	return readDir(fsys, dir, func(name string) string { return name })
}

func readDir(fsys fs.FS, dir string, shown func(name string) string) ([]*Service, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, err
	}
	var services []*Service
	var faults []error
	for _, entry := range entries {
		if entry.IsDir() || !IsFileName(entry.Name()) {
			continue
		}
		name := path.Join(dir, entry.Name())
		service, err := readFile(fsys, name, shown(name))
		if err == nil {
			err = checkDistinct(service, services)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		services = append(services, service)
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	slices.SortFunc(services, func(a, b *Service) int { return cmp.Compare(a.ID, b.ID) })
	return services, nil
}

// ErrNoSpec is the fault of a folder that holds no spec at all.
var ErrNoSpec = errors.New("holds no spec")

// Folder is where the specs of a folder that a user named lie: in its subfolder services if it has one, else in itself.
func Folder(dir string) string {
	if info, err := os.Stat(filepath.Join(dir, "services")); err == nil && info.IsDir() {
		return filepath.Join(dir, "services")
	}
	return dir
}

// ReadFolder reads the specs in Folder(dir). Messages give their paths from the working directory.
func ReadFolder(dir string) ([]*Service, error) {
	dir = Folder(dir)
	services, err := readDir(os.DirFS(dir), ".", func(name string) string { return filepath.Join(dir, name) })
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("reading specs from %s: %w", filepath.Join(dir, pathErr.Path), pathErr.Err)
	}
	if err == nil && len(services) == 0 {
		return nil, fmt.Errorf("%s %w; `nubes catalog sync --out DIR` writes them", dir, ErrNoSpec)
	}
	return services, err
}

// IsFileName reports whether ReadDir takes a file of that name for a spec.
func IsFileName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return !strings.HasPrefix(name, ".") && (extension == ".yaml" || extension == ".yml")
}

func readFile(fsys fs.FS, name, shown string) (*Service, error) {
	data, err := yamlfile.ReadAtMost(fsys, name, maxFileSize+1)
	if err != nil {
		return nil, err
	}
	return Parse(shown, data)
}

func checkDistinct(service *Service, others []*Service) error {
	for _, other := range others {
		if other.ID == service.ID || other.Name == service.Name {
			return &Error{service.File, 1, fmt.Sprintf(
				"service %s (%d) shares its name or id with %s (%d) in %s; keep one of the two files",
				service.Name, service.ID, other.Name, other.ID, other.File)}
		}
	}
	return nil
}

// Parse reads one spec; file is its name in messages. A fault is an *Error.
//
// Besides what Marshal writes, it takes specs of the existing provider: keys of prose are skipped,
// HTML entities are decoded once, and whole numbers may be written as floats.
func Parse(file string, data []byte) (*Service, error) {
	if len(data) > maxFileSize {
		return nil, &Error{file, 1, fmt.Sprintf("a spec may have at most %d MiB", maxFileSize>>20)}
	}
	root, faults := yamlfile.Parse(data, file)
	if len(faults) > 0 {
		return nil, &Error{file, int(faults[0].Pos.Line), faults[0].Cause}
	}
	if root.IsNull() {
		return nil, &Error{file, 1, "the file is empty; a spec needs name, service_id and operations"}
	}
	p := &parser{file: file}
	service := p.service(root)
	if p.fault != nil {
		return nil, p.fault
	}
	return service, nil
}

// parser keeps the first fault, so that the code that reads fields need not check each one.
type parser struct {
	file   string
	fault  *Error
	params int
}

func (p *parser) failf(line int, format string, args ...any) {
	if p.fault == nil {
		p.fault = &Error{p.file, line, fmt.Sprintf(format, args...)}
	}
}

func lineOf(node *yamlfile.Node) int { return int(node.Pos.Line) }

var (
	serviceName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	kinds       = []Kind{KindInstance, KindSubresource, KindAction}
)

func (p *parser) service(node *yamlfile.Node) *Service {
	fields := p.fields(node, "a spec")
	if version := fields.count("format_version"); version > FormatVersion {
		p.failf(fields.line("format_version"), "format_version %d is newer than this program reads (%d); upgrade nubes",
			version, FormatVersion)
	}
	service := &Service{
		File:        p.file,
		Name:        fields.word("name"),
		ID:          fields.count("service_id"),
		DisplayName: fields.text("service_display_name"),
		ShortName:   fields.text("service_short_name"),
	}
	operations := fields.list("operations")
	fields.refuseMisspelt()
	fields.require("name", service.Name != "")
	fields.require("service_id", service.ID > 0)
	fields.require("operations", len(operations) > 0)
	if !serviceName.MatchString(service.Name) {
		p.failf(fields.line("name"), "name %q must be a letter followed by letters, digits or underscores", service.Name)
	}
	names, ids := map[string]int{}, map[int]int{}
	for _, node := range operations {
		if p.fault != nil {
			break
		}
		operation := p.operation(node)
		claim(p, names, "operation", operation.Name, operation.Line)
		claim(p, ids, "operation id", operation.ID, operation.Line)
		service.Operations = append(service.Operations, operation)
	}
	return service
}

func (p *parser) operation(node *yamlfile.Node) Operation {
	fields := p.fields(node, "an operation")
	operation := Operation{Line: lineOf(node), Name: strings.TrimSpace(fields.text("name")), ID: fields.count("id")}
	kind, action, subresource := Classify(operation.Name)
	operation.Kind = cmp.Or(Kind(fields.word("kind")), kind)
	operation.Action = cmp.Or(fields.word("action"), action)
	if named := fields.word("subresource"); operation.Kind == KindSubresource {
		operation.Subresource = cmp.Or(named, subresource)
	}
	params := fields.list("params")
	fields.refuseMisspelt()
	fields.require("name", operation.Name != "")
	fields.require("id", operation.ID > 0)
	fields.require("subresource", operation.Kind != KindSubresource || operation.Subresource != "")
	if !slices.Contains(kinds, operation.Kind) {
		p.failf(fields.line("kind"), "kind %q is none of instance, subresource and action", operation.Kind)
	}
	operation.Params = p.paramList(params, 0)
	return operation
}

func (p *parser) paramList(nodes []*yamlfile.Node, depth int) []Param {
	var params []Param
	codes, ids := map[string]int{}, map[int]int{}
	for _, node := range nodes {
		p.params++
		if p.params > maxParams || depth > maxNesting {
			p.failf(lineOf(node), "a spec may have at most %d parameters, nested at most %d deep", maxParams, maxNesting)
		}
		if p.fault != nil {
			break
		}
		param := p.param(node, depth)
		claim(p, codes, "parameter", param.Code, param.Line)
		// Members are addressed by code alone, and the API need not give their ids.
		if depth == 0 {
			claim(p, ids, "parameter id", param.ID, param.Line)
		}
		params = append(params, param)
	}
	return params
}

func (p *parser) param(node *yamlfile.Node, depth int) Param {
	fields := p.fields(node, "a parameter")
	param := Param{
		Line:            lineOf(node),
		ID:              fields.count("id"),
		Code:            strings.TrimSpace(fields.text("code")),
		DataType:        fields.word("data_type"),
		Required:        fields.flag("required"),
		Default:         fields.textOrJSON("default"),
		VolatileDefault: fields.flag("volatile_default"),
		ValueList:       fields.texts("value_list"),
		Regex:           fields.text("regex"),
		MinValue:        fields.number("minvalue"),
		MaxValue:        fields.number("maxvalue"),
		MinLength:       fields.number("minlength"),
		MaxLength:       fields.number("maxlength"),
		RefServiceID:    fields.count("ref_svc_id"),
		UniqueScope:     fields.text("unique_scope"),
		DependsOn:       strings.Join(fields.texts("depends_on"), ","),
		Func:            fields.text("func"),
		Modifiable:      fields.flag("is_modifiable"),
		Sensitive:       fields.flag("is_sensitive"),
	}
	members := fields.list("sub_params")
	fields.refuseMisspelt()
	fields.require("code", param.Code != "")
	fields.require("id", param.ID > 0 || depth > 0)
	if reversed(param.MinValue, param.MaxValue) || reversed(param.MinLength, param.MaxLength) {
		p.failf(lineOf(node), "parameter %s has a minimum above its maximum", param.Code)
	}
	param.SubParams = p.paramList(members, depth+1)
	return param
}

func reversed(low, high *int64) bool { return low != nil && high != nil && *low > *high }

// claim records the line of a key that must occur once.
func claim[K comparable](p *parser, lines map[K]int, what string, key K, line int) {
	if first, taken := lines[key]; taken {
		p.failf(line, "%s %v is already defined at line %d", what, key, first)
	}
	lines[key] = line
}
