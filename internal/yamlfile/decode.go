package yamlfile

import (
	"cmp"
	"encoding"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"terraform.local/nubes/internal/suggest"
)

// Described is a type that tells a file's author what it takes, such as "open or junk".
type Described interface{ Description() string }

// Decode stores the node in what target points to, and returns all that does not fit. A struct takes the keys that
// its yaml tags name, those of its ",inline" fields, and no others. Null leaves a target as it is.
func (n *Node) Decode(target any) []Fault {
	var d decoder
	d.decode(n, reflect.ValueOf(target).Elem())
	return d.faults
}

type decoder struct{ faults }

func (d *decoder) decode(n *Node, out reflect.Value) {
	if n.IsNull() || d.full() {
		return
	}
	_, isText := out.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := out.Kind(); {
	case isText:
		d.scalar(n, out)
	case kind == reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		d.decode(n, out.Elem())
	case kind == reflect.Interface && n.Kind == Map:
		d.untyped(n, out, reflect.TypeFor[map[string]any]())
	case kind == reflect.Interface && n.Kind == List:
		d.untyped(n, out, reflect.TypeFor[[]any]())
	case kind == reflect.Struct && n.Kind == Map:
		d.fields(n, out)
	case kind == reflect.Map && n.Kind == Map:
		d.entries(n, out)
	case kind == reflect.Slice && n.Kind == List:
		d.items(n, out)
	default:
		d.scalar(n, out)
	}
}

func (d *decoder) untyped(n *Node, out reflect.Value, as reflect.Type) {
	value := reflect.New(as).Elem()
	d.decode(n, value)
	out.Set(value)
}

func (d *decoder) fields(n *Node, out reflect.Value) {
	keys := keysOf(out.Type())
	for _, e := range n.Entries {
		if index, known := keys[e.Name]; known {
			d.decode(e.Value, out.FieldByIndex(index))
		} else if !d.full() {
			d.addf(e.Pos, "unknown key %s%s", e.Name, suggest.Hint(e.Name, slices.Sorted(maps.Keys(keys))))
		}
	}
}

// structKeys caches keysOf, which the provider would otherwise repeat for each parameter at every start.
var structKeys sync.Map

// keysOf maps the keys of a struct to the index paths of its fields.
func keysOf(t reflect.Type) map[string][]int {
	if keys, cached := structKeys.Load(t); cached {
		return keys.(map[string][]int)
	}
	keys := map[string][]int{}
	for field := range t.Fields() {
		if key, option, _ := strings.Cut(field.Tag.Get("yaml"), ","); option == "inline" {
			for key, index := range keysOf(field.Type) {
				keys[key] = slices.Concat(field.Index, index)
			}
		} else if key != "" && key != "-" {
			keys[key] = field.Index
		}
	}
	structKeys.Store(t, keys)
	return keys
}

func (d *decoder) entries(n *Node, out reflect.Value) {
	out.Set(reflect.MakeMapWithSize(out.Type(), len(n.Entries)))
	for _, e := range n.Entries {
		value := reflect.New(out.Type().Elem()).Elem()
		d.decode(e.Value, value)
		out.SetMapIndex(reflect.ValueOf(e.Name).Convert(out.Type().Key()), value)
	}
}

func (d *decoder) items(n *Node, out reflect.Value) {
	items := n.Items
	if out.Type().Elem().Kind() != reflect.Interface {
		items = slices.DeleteFunc(slices.Clone(items), (*Node).IsNull) // a dash with nothing after it
	}
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for i, item := range items {
		d.decode(item, out.Index(i))
	}
}

// scalar leaves the spellings of numbers, booleans and durations to the library.
func (d *decoder) scalar(n *Node, out reflect.Value) {
	scalar := yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	if n.Kind == String {
		scalar.Tag = "!!str"
	}
	fits := n.IsScalar()
	if fits && n.Kind == Float && out.CanInt() {
		number, err := strconv.ParseFloat(n.Text, 64)
		fits = err == nil && number == math.Trunc(number) // the library would drop a fraction
	}
	if fits {
		err := scalar.Decode(out.Addr().Interface())
		if err == nil {
			return
		}
		if _, mismatch := errors.AsType[*yaml.TypeError](err); !mismatch {
			d.addf(n.Pos, "%v", err)
			return
		}
	}
	d.addf(n.Pos, "the value must be %s", formOf(out))
}

var forms = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.String: "a text; put it in quotes", reflect.Float64: "a number",
	reflect.Slice: "a list", reflect.Map: "a mapping of keys to values", reflect.Struct: "a mapping of keys to values",
}

func formOf(out reflect.Value) string {
	switch target := out.Addr().Interface().(type) {
	case Described:
		return target.Description()
	case encoding.TextUnmarshaler:
		return forms[reflect.String]
	case *time.Duration:
		return "a duration such as 20m"
	}
	return cmp.Or(forms[out.Kind()], "a whole number")
}
