package catalog

import (
	"fmt"
	"reflect"
	"strings"

	"terraform.local/nubes/internal/suggest"
)

// checkRule finds what would keep a rule of the subject from ever applying. The params are those beside the subject.
func (b *builder) checkRule(service *Service, params Params, subject *Param, rule Rule, at []string) {
	b.require(rule.Text != "", "a check needs a text, which follows the attribute's name in the message", at...)
	for _, operation := range rule.On {
		b.demand(operation == Create || operation == Modify || service.Can(operation), "operation "+operation, at...)
	}
	for _, test := range rule.tests() {
		b.require(!reflect.ValueOf(test).IsZero(), "a check or a condition tests nothing; add a key such as in or at_most", at...)
		b.require(!test.Given || reflect.DeepEqual(test, Test{Given: true}), "given goes with no other test", at...)
		b.require(test.Format == "" || formats[test.Format] != nil, "unknown format "+test.Format+suggest.Hint(test.Format, sortedKeys(formats)), at...)
		for _, pattern := range []string{test.Matches, test.Avoids} {
			b.require(pattern == "" || compiled(pattern) != nil, fmt.Sprintf("%q is not a regular expression in Go's syntax", pattern), at...)
		}
		group := params.Find(strings.TrimSuffix(subject.Path, "."+subject.Code))
		b.require(!test.Unique || group != nil && (group != subject && group.Repeated || group == subject && at[0] == "subresources"),
			"unique is for a member of a list's items, or a subresource's parameter", at...)
		b.require(!test.Total || at[0] == "subresources" && test.AtMost != "", "total is for a subresource's parameter, with at_most", at...)
		named := service.Subresource(test.Names)
		b.demand(test.Names == "" || named != nil && len(named.Key) > 0, "subresource "+test.Names+" with a key", at...)
	}
	b.require(subject.Kind != Object, "an object has no checks; give them to its members", at...)
	for _, operand := range rule.operands() {
		b.demand(b.readable(service, params, subject, operand), "parameter "+operand, at...)
	}
}

func (b *builder) readable(service *Service, params Params, subject *Param, operand string) bool {
	owner, path, elsewhere := strings.Cut(operand, ":")
	switch sub, own := service.Subresource(owner), params.beside(subject, owner); {
	case !elsewhere:
		return own != nil && own.Kind != Object
	case owner == parentOwner:
		return service.Params.Find(path) != nil
	case owner == beforeOwner:
		return params.Find(path) != nil
	case sub != nil:
		return sub.Params.Find(path) != nil
	case own != nil && own.IsReference():
		b.referentPaths = append(b.referentPaths, referentPath{own.RefServiceID, path, operand})
		return true
	}
	return false
}

// referentPath is a parameter that a rule reads of another service, which may not be built yet.
type referentPath struct {
	serviceID     int
	path, operand string
}

func (b *builder) checkReferents(built *Catalog) {
	for _, read := range b.referentPaths {
		service := built.ServiceByID(read.serviceID)
		b.demand(service != nil && service.Params.Find(read.path) != nil, "parameter "+read.operand, "params")
	}
}
