package sandbox

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// expressionFunctions are those that the platform's files may call. platform/README.md describes them.
func (s *Sandbox) expressionFunctions() map[string]function.Function {
	return map[string]function.Function{
		"concat":     stdlib.ConcatFunc,
		"contains":   stdlib.ContainsFunc,
		"flatten":    stdlib.FlattenFunc,
		"jsonencode": stdlib.JSONEncodeFunc,
		"keys":       stdlib.KeysFunc,
		"length":     stdlib.LengthFunc,
		"lower":      stdlib.LowerFunc,
		"range":      stdlib.RangeFunc,
		"split":      stdlib.SplitFunc,
		"tostring":   stdlib.MakeToFunc(cty.String),
		"trimspace":  stdlib.TrimSpaceFunc,
		"sum":        sum,

		"matches":      ofTwo(matches, cty.BoolVal),
		"older":        ofTwo(older, cty.BoolVal),
		"valid_record": ofTwo(validRecord, cty.BoolVal),
		"external":     ofOne(func(space string) bool { return space != "" && space != "no-needed" }, cty.BoolVal),
		"base64":       ofOne(func(plain string) string { return base64.StdEncoding.EncodeToString([]byte(plain)) }, cty.StringVal),
		"secret":       ofTwo(secret, cty.StringVal),
		"address":      ofTwo(address, cty.StringVal),
		"host":         ofTwo(host, cty.StringVal),
		"monitoring":   ofOne(monitoring, cty.ObjectVal),

		"quirk":      ofOne(func(name string) bool { return s.quirks[Quirk(name)] }, cty.BoolVal),
		"count":      ofOne(func(name string) int64 { return int64(len(s.store.holders[claimOfService(name)])) }, cty.NumberIntVal),
		"instance":   ofOne(s.store.instance, instanceToCty),
		"dependants": ofTwo(s.dependants, cty.TupleVal),
	}
}

func ofOne[T any](body func(string) T, wrap func(T) cty.Value) function.Function {
	return ofTexts(1, func(args []cty.Value) cty.Value { return wrap(body(args[0].AsString())) })
}

func ofTwo[T any](body func(a, b string) T, wrap func(T) cty.Value) function.Function {
	return ofTexts(2, func(args []cty.Value) cty.Value { return wrap(body(args[0].AsString(), args[1].AsString())) })
}

func ofTexts(count int, body func(args []cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{{Type: cty.String}}, count),
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return body(args), nil },
	})
}

var sum = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.List(cty.String)}},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		var total int64
		for _, term := range args[0].AsValueSlice() {
			number, _ := strconv.ParseInt(text(fromCty(term)), 10, 64)
			total += number
		}
		return cty.NumberIntVal(total), nil
	},
})

func older(a, b string) bool {
	first, errA := version.NewVersion(a)
	second, errB := version.NewVersion(b)
	return errA == nil && errB == nil && first.LessThan(second)
}

func validRecord(recordType, value string) bool {
	switch parsed, _ := netip.ParseAddr(value); recordType {
	case "A":
		return parsed.Is4()
	case "AAAA":
		return parsed.Is6()
	default:
		return value != ""
	}
}

func secret(salt, purpose string) string {
	digest := sha256.Sum256([]byte(salt + purpose))
	return hex.EncodeToString(digest[:12])
}

// address picks a host from .2 to .254 in a /24 network, always the same for one owner.
func address(network, owner string) string {
	return fmt.Sprintf("%s.%d", network, 2+sha256.Sum256([]byte(owner))[0]%253)
}

// host puts a bare label into the platform's zone; a name with a dot is the customer's own.
func host(domain, zone string) string {
	if strings.Contains(domain, ".") {
		return domain
	}
	return domain + "." + zone
}

func monitoring(uid string) map[string]cty.Value {
	return map[string]cty.Value{
		"logs":            cty.StringVal("https://grafana.example.test/logs/" + uid),
		"resourceMetrics": cty.StringVal("https://grafana.example.test/metrics/" + uid),
	}
}

func (s *Sandbox) dependants(uid, service string) []cty.Value {
	var found []cty.Value
	for _, inst := range s.store.holding(claimOfUse(uid)) {
		if inst.service.Name == service {
			found = append(found, instanceToCty(inst))
		}
	}
	return found
}
