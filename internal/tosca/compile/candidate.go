package compile

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform.local/nubes/internal/textfile"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/yamlfile"
)

func isTagsFile(file source.Path) bool {
	return strings.EqualFold(file.Base(), "tags.yaml") || strings.EqualFold(file.Base(), "tags.yml")
}

// candidate is a template that can substitute nodes. It is loaded only once its tags fit, or to say why it lost.
type candidate struct {
	path source.Path
	tags []string
	// passesTags marks a template with no tags that has abstract nodes: it leaves the choice of a cloud to those.
	passesTags bool
	builtIn    bool
	file       *template.File
	problems   *source.Problems
}

func (c *compiler) load(k *candidate) {
	if k.file == nil {
		k.file = c.loader.Load(k.path)
		k.problems = k.file.Problems()
	}
}

// index lists the candidates: the templates that the entry imports or its CSAR lists, and those in the folders.
func (c *compiler) index() []*candidate {
	if c.candidates != nil {
		return c.candidates
	}
	c.candidates = []*candidate{}
	seen := map[source.Path]bool{c.entry.Path.Canonical(): true}
	add := func(path source.Path, tags []string, builtIn bool) {
		if key := path.Canonical(); !seen[key] {
			seen[key] = true
			if k := c.inspect(path, tags); k != nil {
				k.builtIn, c.candidates = builtIn, append(c.candidates, k)
			}
		}
	}
	for _, dir := range slices.Concat(c.Templates, c.BuiltIn) {
		files, err := dir.Files()
		if err != nil {
			c.problems.Errorf(yamlfile.Pos{}, "--templates: %v", err)
		}
		tags := map[source.Path][]string{}
		for _, file := range files {
			if isTagsFile(file) {
				c.readTags(file, tags)
			}
		}
		for _, file := range files {
			if file.IsYAML() && !isTagsFile(file) {
				add(file, tags[file], slices.Contains(c.BuiltIn, dir))
			}
		}
	}
	for _, path := range c.pkg.Others {
		add(path, nil, false)
	}
	for _, file := range c.entry.Imported() {
		if file.Topology != nil {
			add(file.Path, nil, false)
		}
	}
	return c.candidates
}

// calledBy returns the candidate that is that file. If there is no such file, it returns those whose paths end in the
// name, the user's own hiding the built-in ones.
func (c *compiler) calledBy(name source.Path) []*candidate {
	var named []*candidate
	exists, ending := name.IsFile(), "/"+filepath.ToSlash(name.String())
	for _, k := range c.index() {
		full := "/" + filepath.ToSlash(k.path.String())
		if k.path.Canonical() == name.Canonical() || !exists && (full == ending || strings.HasSuffix(strings.Replace(full, ":", "/", 1), ending)) {
			named = append(named, k)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(named), func(k *candidate) bool { return k.builtIn }); len(own) > 0 {
		return own
	}
	return named
}

func (c *compiler) parse(path source.Path, problems *source.Problems) *yamlfile.Node {
	data, err := path.Read()
	if err != nil {
		problems.Errorf(yamlfile.Pos{File: path.String()}, "%v", err)
		return nil
	}
	return source.Parse(data, path.String(), problems)
}

func (c *compiler) readTags(path source.Path, tags map[source.Path][]string) {
	root := c.parse(path, c.problems)
	if root.IsNull() {
		return
	}
	if !root.Is(yamlfile.Map) {
		c.problems.Errorf(root.Pos, "%s must map file names to lists of tags", path.Base())
	}
	for _, e := range root.Entries {
		file := path.Dir().Join(e.Name)
		if !file.IsFile() {
			c.problems.Warnf(e.Pos, "there is no template %s to tag", file)
		}
		if e.Value.Is(yamlfile.Map) {
			c.problems.Errorf(e.Value.Pos, "expected a list of tags, as in \"%s: [first, second]\"", e.Name)
		}
		tags[file] = append(tags[file], tagsOf(e.Value)...)
	}
}

func tagsOf(n *yamlfile.Node) []string {
	if n.IsNull() {
		return nil
	}
	tags := SplitTags(n.Text)
	for _, item := range n.Items {
		tags = append(tags, SplitTags(item.Text)...)
	}
	return tags
}

// SplitTags reads a comma-separated list of tags. Letter case makes no difference between tags.
func SplitTags(text string) []string {
	var tags []string
	for tag := range strings.SplitSeq(text, ",") {
		if tag = strings.ToLower(strings.TrimSpace(tag)); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// These find what a file was meant to be, also where it is not valid YAML or has a misspelt key.
var (
	mappingsKey = regexp.MustCompile(`(?m)substitution_mappings|^\s*substitut\w*\s*:`)
	tagsKey     = regexp.MustCompile(`\btags\s*:[ \t]*([^\n#}]*(?:\n\s*- .*)*)`)
	tagName     = regexp.MustCompile(`[\pL\d][^\s,"'\]]*`)
)

// inspect returns the candidate that a file is, or nil: a folder also holds types and playbooks.
func (c *compiler) inspect(path source.Path, tags []string) *candidate {
	data, err := path.Read()
	text := string(textfile.Decode(data))
	if err == nil && !mappingsKey.MatchString(text) {
		return nil
	}
	root := c.parse(path, &source.Problems{})
	if written := tagsKey.FindStringSubmatch(text); root == nil && written != nil {
		tags = append(tagName.FindAllString(strings.ToLower(written[1]), -1), tags...)
	}
	topology := cmp.Or(root.Get("topology_template"), root.Get("service_template"))
	tags = append(tagsOf(root.Get("metadata").Get("tags")), tags...)
	if root != nil && topology == nil && len(tags) == 0 {
		return nil
	}
	k := &candidate{path: path, tags: slices.Compact(slices.Sorted(slices.Values(tags)))}
	if nodes := topology.Get("node_templates"); len(tags) == 0 && nodes != nil {
		k.passesTags = slices.ContainsFunc(nodes.Entries, func(e yamlfile.Entry) bool {
			return slices.ContainsFunc(tagsOf(e.Value.Get("directives")), func(d string) bool { return strings.HasPrefix(d, "substitut") })
		})
	}
	return k
}

// meantFor loads a candidate, and reports whether the user may have written it for this node. No other template takes
// the place of such a one when it has errors.
func (n *node) meantFor(k *candidate) bool {
	n.scope.load(k)
	return !k.builtIn && (k.file.Topology == nil || k.file.Topology.Mapping == nil || k.file.Topology.Mapping.Type.Is(n.kind))
}
