package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform.local/nubes/internal/tosca/model"
	"terraform.local/nubes/internal/tosca/source"
	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// substitute returns the scope that implements an abstract node, or nil.
func (n *node) substitute() *scope {
	s := n.scope
	if n.substituted || !n.template.Substitute || !s.substituting {
		return n.inside
	}
	n.substituted = true
	if s.created > maxNodes {
		return nil
	}
	asked := n.askedTags()
	k := n.choose(asked)
	if k == nil {
		return nil
	}
	s.problems.Add(k.problems.Sorted()...)
	n.chosen = (&model.Substitute{Template: k.path.String(), Tags: k.tags})
	if !k.passesTags {
		asked = nil
	}
	return s.newScope(k.file, n, asked)
}

func (n *node) askedTags() []string {
	s := n.scope
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Tags[""], s.tags, s.Tags[n.path], s.Tags[n.id]))))
}

// forced returns the substitute that the user named for the node, or for all its copies.
func (n *node) forced() (source.Path, bool) {
	path, forced := n.scope.Use[n.id]
	if !forced {
		path, forced = n.scope.Use[n.path]
	}
	return path, forced
}

// hasCandidate reports whether any template is there to substitute the node, be it a broken one.
func (n *node) hasCandidate() bool {
	_, forced := n.forced()
	return forced || slices.ContainsFunc(n.scope.index(), func(k *candidate) bool {
		return len(k.lacks(n.askedTags())) == 0 && (n.meantFor(k) && k.problems.Errors() > 0 || n.rejects(k) == "")
	})
}

// checkFilter finds the mistakes in the substitution_filter of TOSCA 2.0, with no node to test.
func (s *scope) checkFilter() {
	if len(s.Mapping.Filter.Conditions) == 0 {
		return
	}
	n := s.newNode(&template.Node{Name: s.Mapping.Type.Name, Type: s.Mapping.Type}, 0)
	n.leaveOpen()
	for _, condition := range s.Mapping.Filter.Conditions {
		condition.Evaluate(n.resolve, s.problems)
	}
}

// fromSubstitute returns the value that a substitute of TOSCA 2.0 gives to an attribute of the relationship.
func (r *relationship) fromSubstitute(name string) (value.Expr, bool) {
	inside := r.source.substitute()
	if inside == nil {
		return value.Expr{}, false
	}
	for _, m := range inside.Mapping.Links {
		if m.Requirement != r.need.Name || m.Name != name {
			continue
		}
		switch v := (place{scope: inside}).evaluate(m.Value); m.Index {
		case strconv.Itoa(r.index):
			return v, true
		case template.All:
			v, _ = value.Call(value.Index, v, value.Const(value.Int(int64(r.index))))
			return v, true
		}
	}
	return value.Expr{}, false
}

// checkUse warns of the properties that are assigned to an abstract node in vain.
func (n *node) checkUse() {
	if n.inside == nil {
		return
	}
	m := n.inside.Mapping
	used := slices.Concat(n.read, slices.Collect(maps.Values(m.Inputs)), slices.Collect(maps.Values(m.Properties)))
	for _, clause := range m.Filter.Clauses {
		used = append(used, clause.Property)
	}
	for name, a := range n.assigned.Properties {
		if !slices.Contains(used, name) && !n.property(name).Unset() {
			n.scope.problems.Warnf(a.Pos, "property %q has no effect: %s does not map it", name, n.chosen.Template)
		}
	}
}

func (n *node) choose(asked []string) *candidate {
	s := n.scope
	if path, forced := n.forced(); forced {
		return n.use(path)
	}
	var best []*candidate
	for _, k := range s.index() {
		if len(k.lacks(asked)) > 0 {
			continue
		}
		if n.meantFor(k) && k.problems.Errors() > 0 {
			s.problems.Add(k.problems.Sorted()...)
			return nil
		}
		if n.rejects(k) != "" {
			continue
		}
		if len(best) == 0 || n.rank(k, asked) < n.rank(best[0], asked) {
			best = []*candidate{k}
		} else if n.rank(k, asked) == n.rank(best[0], asked) {
			best = append(best, k)
		}
	}
	if len(best) == 1 {
		return best[0]
	}
	var options []string
	for _, k := range best {
		if k.path.String() == s.Earlier[n.id] {
			return k
		}
		options = append(options, k.String())
	}
	if len(best) == 0 {
		s.problems.Errorf(n.pos, "no template can substitute node %q (%s); add one with --templates DIR, or ask for other tags%s", n.id, n.kind.Name, n.verdicts(asked, best))
		return nil
	}
	if s.Asker != nil {
		if i, err := s.Asker.Choose(fmt.Sprintf("Which template should substitute node %q (%s)?", n.id, n.kind.Name), options); err == nil {
			return best[i]
		}
		s.Asker = nil
	}
	s.problems.Errorf(n.pos, "%d templates tie to substitute node %q (%s); choose with --tag or --use %[2]s=FILE%[4]s", len(best), n.id, n.kind.Name, n.verdicts(asked, best))
	return nil
}

// use returns the substitute that the user named, whatever its tags.
func (n *node) use(path source.Path) *candidate {
	s, k := n.scope, &candidate{path: path}
	switch named := s.calledBy(path); {
	case len(named) == 1:
		k = named[0]
	case len(named) > 1:
		s.problems.Errorf(n.pos, "--use %s=%s: several templates have that name; choose one:%s", n.id, path, listed(named))
		return nil
	case !path.IsFile():
		fitting := slices.DeleteFunc(slices.Clone(s.index()), func(k *candidate) bool { return n.rejects(k) != "" })
		s.problems.Errorf(n.pos, "--use %s=%s: there is no such file or candidate%s", n.id, path, listed(fitting))
		return nil
	}
	s.load(k)
	if k.problems.Errors() > 0 {
		s.problems.Add(k.problems.Sorted()...)
		return nil
	}
	if why := n.rejects(k); why != "" {
		s.problems.Errorf(n.pos, "%s cannot substitute node %q: %s", k.path, n.id, why)
		return nil
	}
	return k
}

func listed(candidates []*candidate) string {
	var lines strings.Builder
	for _, k := range candidates {
		fmt.Fprintf(&lines, "\n  %s", k)
	}
	return lines.String()
}

func (k *candidate) String() string {
	if len(k.tags) == 0 {
		return k.path.String()
	}
	return fmt.Sprintf("%s [%s]", k.path, strings.Join(k.tags, ", "))
}

func (k *candidate) lacks(asked []string) []string {
	return slices.DeleteFunc(slices.Clone(asked), func(tag string) bool { return k.passesTags || slices.Contains(k.tags, tag) })
}

// rank is lower for a better fit: fewest extra tags first, then the user's own before a built-in one, and then the
// node's very type before a derived one.
func (n *node) rank(k *candidate, asked []string) int {
	const last = 1 << 20
	rank := 4 * (len(k.tags) - len(asked))
	if k.passesTags && len(asked) > 0 {
		rank = last
	}
	if k.builtIn {
		rank += 2
	}
	if !n.kind.Is(k.file.Topology.Mapping.Type) {
		rank++
	}
	return rank
}

// rejects returns why a candidate cannot substitute the node, whatever its tags, or "".
func (n *node) rejects(k *candidate) string {
	s := n.scope
	s.load(k)
	mapped := k.file.Topology != nil && k.file.Topology.Mapping != nil
	switch {
	case mapped && !k.file.Topology.Mapping.Type.Is(n.kind):
		other := k.file.Topology.Mapping.Type
		if other.Name == n.kind.Name {
			return fmt.Sprintf("its %s is defined differently, at %s", other.Name, other.Pos)
		}
		return "it substitutes " + other.Name
	case k.problems.Errors() > 0:
		first := k.problems.FirstError()
		s.problems.Warnf(first.Pos, "%s is no candidate: %s", k.path.Base(), first.Message)
		return "it has errors, the first at " + first.Pos.String()
	case !mapped:
		return "it has no substitution_mappings"
	}
	for around := s; around != nil; around = around.outside() {
		if around.file == k.file {
			return "the node is part of this very template, so substitution would go round in a cycle"
		}
	}
	if why := n.fails(&k.file.Topology.Mapping.Filter, n); why != "" {
		return "the node does not pass its substitution_filter: " + why
	}
	return ""
}

// verdicts lists the candidates for the node's type, each with the reason why it lost.
func (n *node) verdicts(asked []string, tied []*candidate) string {
	report, others := "", ""
	for _, k := range n.scope.index() {
		why := n.rejects(k)
		if strings.HasPrefix(why, "it substitutes ") && !n.kind.Is(k.file.Topology.Mapping.Type) {
			others += fmt.Sprintf("\n  %s: %s", k, why)
			continue
		}
		if lacking := k.lacks(asked); why == "" && len(lacking) > 0 {
			why = "it lacks the tag " + strings.Join(lacking, ", ")
		} else if why == "" && !slices.Contains(tied, k) {
			why = "it fits, but has more extra tags"
			if len(k.tags) == len(tied[0].tags) {
				why = "it fits, but is built in or for a derived type"
			}
		}
		report += fmt.Sprintf("\n  %s: %s", k, cmp.Or(why, "it fits"))
	}
	return cmp.Or(report, others)
}
