package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Scene is an object as a change would leave it, with what is around it. Values are normalized.
type Scene struct {
	// After holds the file's values, the defaults and what the cloud has. For an operation it holds the arguments.
	// Before is nil for a new object.
	After, Before Values
	// Unknown holds the paths whose values are not known yet, and Given those that the file sets.
	Unknown, Given map[string]bool
	// Parent is the instance of a subresource, setting or operation, if it is known.
	Parent Values
	// Siblings lists the parent's subresources of a kind, and Referent reads the instance that a reference names.
	// They may be nil, and are called only when a rule needs them.
	Siblings func(subresource string) ([]Values, bool)
	Referent func(path string) (Values, bool)
	// Settled says that the parent, siblings and referents are as the job will find them. Until then the same apply
	// may change them, so what rests on them is doubtful, and a sibling that is missing is not reported.
	Settled bool
}

// Violation is a rule of the platform that a change breaks.
type Violation struct {
	// Path is that of a leaf.
	Path string
	// Text is a sentence that names the attribute and the next step. It never quotes a value.
	Text string
	// Doubtful says that the platform may take the change all the same.
	Doubtful bool
}

// Violations finds the broken rules that Param.Check cannot see. A rule counts only if a value that it involves
// is new or changed, and all of them are known.
func (t *ResourceType) Violations(s Scene) (found []Violation) {
	operation := Modify
	switch {
	case t.Kind == OperationType:
		operation = t.Operation.Name
		s = s.ofOperation(t.Operation)
	case t.Kind != SettingType && s.Before == nil:
		operation = Create
	}
	for _, leaf := range t.Params.Leaves() {
		for _, subject := range leaf.subjects() {
			for _, rule := range subject.Checks {
				if rule.within(leaf, subject) || len(rule.On) > 0 && !slices.Contains(rule.On, operation) {
					continue
				}
				e := &evaluation{Scene: s, of: t, params: t.Params, leaf: leaf, subject: subject, creating: operation == Create}
				if !e.involvesChange(&rule) {
					continue
				}
				if reason := e.breach(&rule); reason != "" {
					text := fmt.Sprintf("%s %s.", t.Params.Label(leaf.Path), reason)
					if e.readNeighbour && !s.Settled && !rule.Doubtful {
						text += " The apply fails unless it changes the other resource first."
					}
					found = append(found, Violation{leaf.Path, text, rule.Doubtful || e.readNeighbour && !s.Settled})
					break
				}
			}
		}
	}
	return found
}

// ofOperation fills in what an operation takes from its instance.
func (s Scene) ofOperation(operation *Operation) Scene {
	if operation.Restates() {
		s.After = joinMaps(s.After, s.Parent)
	}
	if operation.Name == Modify && s.Before == nil {
		s.Before = maps.Clone(s.Parent)
	}
	return s
}

// subjects lists a leaf and the members of its items.
func (p *Param) subjects() Params { return append(Params{p}, p.Members...) }

// checkRules applies the rules that need no more than the leaf's own text.
func (p *Param) checkRules(text string) (doubt *Problem) {
	for _, subject := range p.subjects() {
		for _, rule := range subject.Checks {
			if !rule.within(p, subject) {
				continue
			}
			e := &evaluation{Scene: Scene{After: Values{p.Path: text}}, params: Params{p}, leaf: p, subject: subject}
			switch reason := e.breach(&rule); {
			case reason == "":
			case !rule.Doubtful:
				return &Problem{Reason: reason}
			case doubt == nil:
				doubt = &Problem{reason, true}
			}
		}
	}
	return doubt
}

// evaluation applies one rule of a subject, which is a leaf or a member of its items.
type evaluation struct {
	Scene
	// of is nil for a rule that is within its leaf.
	of            *ResourceType
	params        Params
	leaf, subject *Param
	// creating says that an absent value is unset. At other times it is only not shown.
	creating bool

	// item is the one being tested, and seen holds the subject's values in those before it.
	item          map[string]any
	seen          map[string]bool
	readNeighbour bool
}

func (e *evaluation) involvesChange(rule *Rule) bool {
	involved := Params{e.leaf}
	for _, operand := range rule.operands() {
		name, _, _ := strings.Cut(operand, ":")
		if param := e.params.beside(e.subject, name); param != nil {
			involved = append(involved, param)
		}
	}
	return e.Before == nil || slices.ContainsFunc(involved, func(param *Param) bool {
		after, set := e.After[param.Path]
		before, wasSet := e.Before[param.Path]
		return set && (!wasSet || !param.Matches(after, before))
	})
}

// breach says how the rule is broken, in words that follow the leaf's name, or returns "".
func (e *evaluation) breach(rule *Rule) string {
	if e.subject == e.leaf {
		if e.breaks(rule) {
			return rule.Text
		}
		return ""
	}
	text, _ := e.own(e.leaf)
	e.seen = map[string]bool{}
	for i, item := range e.leaf.objects(text) {
		e.item = item
		if e.breaks(rule) {
			return e.leaf.itemNumber(i) + "has a key " + e.subject.Name + " that " + rule.Text
		}
		value, _ := e.own(e.subject)
		e.seen[value] = true
	}
	return ""
}

func (p *Param) itemNumber(index int) string {
	if !p.Repeated {
		return ""
	}
	return fmt.Sprintf("(item %d) ", index+1)
}

func (e *evaluation) breaks(rule *Rule) bool {
	for _, operand := range sortedKeys(rule.When) {
		if e.test(rule.When[operand], operand) != passed {
			return false
		}
	}
	return e.test(rule.Test, rule.Of) == failed
}

// own reads a parameter of the object itself.
func (e *evaluation) own(param *Param) (text string, known bool) {
	if slices.Contains(e.leaf.Members, param) {
		if value := e.item[param.Code]; value != nil {
			return Text(value), !IsMask(value)
		}
		return param.Default, !param.Volatile && !param.Unreadable
	}
	if e.Unknown[param.Path] {
		return "", false
	}
	if text, set := e.After[param.Path]; set {
		return text, true
	}
	return param.Default, e.creating && !param.Volatile
}

// read returns the text of an operand, and its parameter if it is the object's own. The empty operand is the subject.
func (e *evaluation) read(operand string) (text string, param *Param, known bool) {
	if isWhole(operand) {
		return operand, nil, true
	}
	if owner, path, elsewhere := strings.Cut(operand, ":"); elsewhere {
		text, known = e.valuesOf(owner)[path]
		return text, nil, known
	}
	param = e.subject
	if operand != "" {
		param = e.params.beside(e.subject, operand)
	}
	if param != nil {
		text, known = e.own(param)
	}
	return text, param, known
}

func (e *evaluation) valuesOf(owner string) Values {
	if owner == beforeOwner {
		return e.Before
	}
	e.readNeighbour = true
	if owner == parentOwner {
		return e.Parent
	}
	if sub := e.of.Service.Subresource(owner); sub != nil {
		if slices.ContainsFunc(sub.Key, func(key *Param) bool { return e.Unknown[key.Path] }) {
			return nil
		}
		rows, _ := e.siblings(sub)
		return sub.Find(rows, e.After)
	}
	if text, reference, known := e.read(owner); known && text != "" && e.Referent != nil {
		if values, found := e.Referent(reference.Path); found {
			return values
		}
	}
	return nil
}

func (e *evaluation) siblings(sub *Subresource) ([]Values, bool) {
	if e.Siblings == nil || sub == nil {
		return nil, false
	}
	e.readNeighbour = true
	return e.Siblings(sub.Name)
}
