package value

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Units defines a scalar type of TOSCA 2.0: a number and a unit, whose letter case matters.
type Units struct {
	// Whole allows only integers before a unit.
	Whole     bool   `json:"whole,omitempty"`
	Canonical string `json:"canonical"`
	// Factors holds the worth of each unit, with its prefix, in the canonical one.
	Factors map[string]*big.Rat `json:"factors"`
}

const scalarPrefix = "scalar "

// Kind returns a kind that spells the units out, so that a stored model needs no template to compute with them.
func (u *Units) Kind() Kind { return Kind(scalarPrefix + JSON(u)) }

var unitsOfKind sync.Map

// Units returns the definition of a kind that Units.Kind made, or nil. It must not be changed.
func (k Kind) Units() *Units {
	text, defined := strings.CutPrefix(string(k), scalarPrefix)
	if !defined {
		return nil
	}
	if known, cached := unitsOfKind.Load(k); cached {
		return known.(*Units)
	}
	u := &Units{}
	if json.Unmarshal([]byte(text), u) != nil {
		return nil
	}
	unitsOfKind.Store(k, u)
	return u
}

// HasUnits reports whether values of the kind are a number and a unit.
func (k Kind) HasUnits() bool { return strings.HasPrefix(string(k), "scalar") }

// IsNumeric reports whether values of the kind can be added up.
func (k Kind) IsNumeric() bool { return k == Integer || k == Float || k.HasUnits() }

func (u *Units) canonical(text string) (*big.Rat, error) {
	problem := "expected a number, a space and a unit"
	if words := strings.Fields(text); len(words) == 2 {
		number, factor := Number(words[0]), u.Factors[words[1]]
		_, notWhole := ParseInteger(words[0])
		switch {
		case number == nil:
		case u.Whole && notWhole != nil:
			return nil, fmt.Errorf("expected a whole number before %s", words[1])
		case factor == nil:
			problem = fmt.Sprintf("unknown unit %q", words[1])
		default:
			return number.Mul(number, factor), nil
		}
	}
	return nil, fmt.Errorf("%s; the units are %s", problem, strings.Join(slices.Sorted(maps.Keys(u.Factors)), ", "))
}

// ParseInteger reads an integer of YAML 1.2, in which only 0o and 0x change the base.
func ParseInteger(text string) (int64, error) {
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		return strconv.ParseInt(text, 0, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

// Number returns a finite number of YAML 1.2 as the decimal that was written, or nil.
func Number(text string) *big.Rat {
	if n, err := ParseInteger(text); err == nil {
		return new(big.Rat).SetInt64(n)
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return nil
	}
	number, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64)) // by way of a float, which bounds its size
	return number
}
