package value_test

import (
	"testing"

	"terraform.local/nubes/internal/tosca/value"
)

func TestConstraintsCompareByMeaning(t *testing.T) {
	for _, c := range []struct {
		kind     value.Kind
		v        any
		operator string
		operand  any
		holds    bool
	}{
		{value.Size, "1 gib", "equal", "1024MiB", true},
		{value.Size, "1 GB", "less_than", "1 GiB", true},
		{value.Time, "90 m", "in_range", []any{"1 h", "1.5 h"}, true},
		{value.Bitrate, "1 KBps", "equal", "8 Kbps", true},
		{value.Bitrate, "1 KBps", "equal", "1 Kbps", false},
		{value.Version, "1.10", "greater_than", "1.9", true},
		{value.Version, "1.2.0.beta", "less_than", "1.2.0", true},
		{value.Timestamp, "2024-01-01T03:00:00+03:00", "equal", "2024-01-01", true},
		{value.Integer, value.Int(9), "in_range", []any{value.Int(10), value.Unbounded}, false},
		{value.Range, []any{value.Int(1), value.Int(70000)}, "in_range", []any{value.Int(1), value.Int(65535)}, false},
		{value.String, "имя", "length", value.Int(3), true},
		{value.String, "abc1", "pattern", "[a-z]+", false},
		{value.String, "b", "valid_values", []any{"a", "b"}, true},
		{value.String, nil, "max_length", value.Int(3), false},
	} {
		constraint := value.Constraint{Operator: c.operator, Operand: c.operand}
		if err := constraint.Verify(c.kind); err != nil || constraint.Holds(c.kind, c.v) != c.holds {
			t.Errorf("%v %s should be %v (%v)", c.v, constraint, c.holds, err)
		}
	}
}

func TestConvert(t *testing.T) {
	for _, c := range [][3]string{
		{"4 GB", "GiB", "4"}, {"512 MB", "GiB", "1"}, {"1.5 GiB", "MiB", "1536"}, {"1 kB", "B", "1000"}, {"Web/vm[1]", value.DNSLabel, "web-vm-1"},
	} {
		if got, err := value.Call(value.Convert, value.Const(c[0]), value.Const(c[1])); got.Text() != c[2] {
			t.Errorf("%s in %s is %s (%v), not %s", c[0], c[1], got.Text(), err, c[2])
		}
	}
	if value.Label("один") == value.Label("два") {
		t.Error("two names share a label")
	}
}
