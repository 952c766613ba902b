package value

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

type unit struct {
	name string
	// factor is in the kind's smallest unit.
	factor int64
}

var units = map[Kind][]unit{
	Size: {
		{"B", 1}, {"kB", 1e3}, {"KiB", 1 << 10}, {"MB", 1e6}, {"MiB", 1 << 20},
		{"GB", 1e9}, {"GiB", 1 << 30}, {"TB", 1e12}, {"TiB", 1 << 40},
	},
	Time:      {{"s", 1e9}, {"d", 86400e9}, {"h", 3600e9}, {"m", 60e9}, {"ms", 1e6}, {"us", 1e3}, {"ns", 1}},
	Frequency: {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}},
	Bitrate: {
		{"bps", 1}, {"Kbps", 1e3}, {"Kibps", 1 << 10}, {"Mbps", 1e6}, {"Mibps", 1 << 20},
		{"Gbps", 1e9}, {"Gibps", 1 << 30}, {"Tbps", 1e12}, {"Tibps", 1 << 40},
		{"Bps", 8}, {"KBps", 8e3}, {"KiBps", 8 << 10}, {"MBps", 8e6}, {"MiBps", 8 << 20},
		{"GBps", 8e9}, {"GiBps", 8 << 30}, {"TBps", 8e12}, {"TiBps", 8 << 40},
	},
}

// The exponent is short because exact arithmetic would write it out.
var quantityForm = regexp.MustCompile(`^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)[\s\p{Zs}]*(\pL*)\s*$`)

func findUnit(kind Kind, name string) (unit, bool) {
	for _, u := range units[kind] {
		if u.name == name || kind != Bitrate && strings.EqualFold(u.name, name) {
			return u, true
		}
	}
	return unit{}, false
}

func splitQuantity(kind Kind, text string) (*big.Rat, unit, error) {
	problem := "expected a number and a unit"
	if parts := quantityForm.FindStringSubmatch(text); parts != nil {
		u, known := findUnit(kind, parts[2])
		if number, ok := new(big.Rat).SetString(parts[1]); ok && known {
			return number, u, nil
		}
		problem = "the unit is missing"
		if parts[2] != "" {
			problem = fmt.Sprintf("unknown unit %q", parts[2])
		}
	}
	var names []string
	for _, u := range units[kind] {
		names = append(names, u.name)
	}
	return nil, unit{}, fmt.Errorf("%s; a %s takes %s", problem, kind, strings.Join(names, ", "))
}

// baseUnits returns a quantity in the canonical unit of its kind, which for those of the Simple Profile is bytes,
// seconds, hertz or bits a second.
func baseUnits(kind Kind, text string) (*big.Rat, error) {
	if defined := kind.Units(); defined != nil {
		return defined.canonical(text)
	}
	number, u, err := splitQuantity(kind, text)
	if err != nil {
		return nil, err
	}
	return number.Mul(number, big.NewRat(u.factor, units[kind][0].factor)), nil
}

// countUnits returns how many of a size unit hold a size. Clouds count in binary units and call them GB, so when
// counting in one of those, a decimal unit is read as the binary one: 16 GB is 16 GiB, never less than was asked.
func countUnits(size string, in unit) (any, error) {
	number, u, err := splitQuantity(Size, size)
	if err != nil {
		return nil, err
	}
	if binary, ok := findUnit(Size, u.name[:1]+"iB"); ok && strings.HasSuffix(in.name, "iB") {
		u = binary
	}
	number.Mul(number, big.NewRat(u.factor, in.factor))
	count, rest := new(big.Int).QuoRem(number.Num(), number.Denom(), new(big.Int))
	if rest.Sign() > 0 {
		count.Add(count, big.NewInt(1))
	}
	return parseSimpleInteger(count.String())
}
