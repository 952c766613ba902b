package suggest_test

import (
	"strings"
	"testing"

	"terraform.local/nubes/internal/suggest"
)

func TestNearest(t *testing.T) {
	known := []string{"id", "name", "region", "regions", "Compute", "aws_vpc", "сервер", "disk", "desk"}
	for name, want := range map[string]string{
		"nam":     "name",
		"NAME":    "name",
		"compte":  "Compute",
		"regoin":  "region",
		"regionz": "region",
		"regins":  "regions",
		"сирвир":  "сервер",
		"dusk":    "disk",
		"ids":     "",
		"node":    "",
		"rugged":  "",
		"vpc":     "",
		"":        "",
	} {
		if got := suggest.Nearest(name, known); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	few, many := []string{"aws_vpc", "aws_subnet", "vps"}, strings.Split("a b c d e f g h i j k l region", " ")
	for _, c := range []struct {
		name  string
		known []string
		want  string
	}{
		{"aws_subnets", few, `; did you mean "aws_subnet"?`},
		{"vpc", few, `; did you mean "aws_vpc"?`},
		{"bucket", few, "; expected one of: aws_vpc, aws_subnet, vps"},
		{"", few, "; expected one of: aws_vpc, aws_subnet, vps"},
		{"regoin", many, `; did you mean "region"?`},
		{"bucket", many, ""},
		{"bucket", nil, ""},
	} {
		if got := suggest.Hint(c.name, c.known); got != c.want {
			t.Errorf("%q among %v: got %q, want %q", c.name, c.known, got, c.want)
		}
	}
}
