package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func idsFrom(t *testing.T, content string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ids")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	rows, err := readIDs(path)
	var got strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&got, "%s=%s\n", row.typeName, row.id)
	}
	return got.String(), err
}

func TestIDsFileAsPeopleSaveIt(t *testing.T) {
	const want = "a_net=007\na_rule=Сеть 1,b\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a_net\t007\r\na_rule\tСеть 1,b\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"spaces":                "a_net 007\na_rule   Сеть 1,b",
		"commas":                "a_net,007\na_rule, \"Сеть 1,b\"\n",
		"spreadsheet":           "\ufeffType;ID;\r\nA_Net;007;\r\n;;\r\na_rule;Сеть 1,b;\r\n",
		"UTF-16":                wide,
		"comments, blank lines": "# the shop\n\n  a_net 007  \n\n# next\na_rule \"Сеть 1,b\"\n\n",
		"title, other columns":  "Inventory\n\nOwner,Import ID,Resource type\nops,007,a_net\n,\"Сеть 1,b\",a_rule\n",
		"two files joined":      "type,id\na_net,007\n\ufefftype,id\na_rule,\"Сеть 1,b\"\n",
	} {
		if got, err := idsFrom(t, content); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestIDsFileMistakesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"":                       "no row holds a resource type and an import ID",
		"type,id\n":              "no rows under the heading",
		"a_net,1\n\na_net\n":     "line 3 needs both",
		"a_net,1\na_rule,x,y\n":  "line 2 has more columns than expected",
		"a_net,1\na_net,\"2\n":   "line 2",
		"a_net,1.23457E+11\n":    "a spreadsheet has rounded the ID",
		"a_net,\xd1\xe5\xf2\xfc": "line 1 is not UTF-8",
		"PK\x03\x04\x00":         "not a text file",
	} {
		if got, err := idsFrom(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want the error %q", content, got, err, want)
		}
	}
}
