package compile

import (
	"cmp"
	"iter"
	"math/big"
	"slices"
	"sort"
	"strings"

	"terraform.local/nubes/internal/tosca/template"
	"terraform.local/nubes/internal/tosca/value"
)

// pool holds the offers for one kind of need, and indexes them, so that thousands of nodes that each look for their
// own target do not each look at all. An index only rules offers out: the filter still judges those that are left.
type pool struct {
	offers []*entity
	// columns holds nil for values that cannot be indexed.
	columns map[testKey]*column
	// exhausted counts, for each allocation, the first offers that have no room for it. They never will again.
	exhausted map[string]int
}

func (p *pool) firstWithRoom(allocation string, hasRoom func(*entity) bool) int {
	first := p.exhausted[allocation]
	for first < len(p.offers) && !hasRoom(p.offers[first]) {
		first++
	}
	if first > 0 && p.exhausted == nil {
		p.exhausted = map[string]int{}
	}
	if first > 0 {
		p.exhausted[allocation] = first
	}
	return first
}

// test is a part of a filter that reads only properties of an offer.
type test struct {
	reads []reading
	// constraint is set if the test compares the one property that it reads with a known value.
	constraint value.Constraint
	// passes is the test itself, if it gives the same for every need that has the same key.
	key    testKey
	passes func(*entity) bool
}

// testKey names a column: the values of a property, or the results of a test.
type testKey struct {
	reading
	text   string
	scope  *scope
	source *template.Type
}

// reading is a property of an offered capability, of its node, or of another capability of that node.
type reading struct {
	ofOffer        bool
	capability     string
	capabilityType *template.Type
	property       string
}

// of returns the property and its kind. It is not plain if working it out could lead to a relationship, whose search
// might be the one that asks.
func (r reading) of(offer *entity) (v any, kind value.Kind, plain bool) {
	holders := []*entity{offer}
	if !r.ofOffer {
		holders = offer.node.holders(r.capability, r.capabilityType)
	}
	if len(holders) != 1 || holders[0].properties[r.property] == nil {
		return nil, value.Any, len(holders) <= 1
	}
	e := holders[0]
	def := e.properties[r.property]
	if readsNodes(e.assigned.Properties[r.property].Value) || readsNodes(def.Default()) {
		return nil, value.Any, false
	}
	result := e.property(r.property)
	return result.Value, def.Kind, result.Known()
}

func readsNodes(e value.Expr) (reads bool) {
	e.Walk(func(call value.Expr) {
		switch call.Function {
		case template.GetProperty, template.GetAttribute, template.GetOperationOutput, template.PropertyOf, template.AttributeOf, template.AllocationLeft:
			reads = true
		case template.Calculate:
			formula, _ := call.Args[0].Value.(*template.Formula)
			reads = reads || readsNodes(formula.Expr)
		}
	})
	return reads
}

// sortKey is a number or else a text.
type sortKey struct {
	number *big.Rat
	text   string
}

func keyOf(kind value.Kind, v any) (sortKey, bool) {
	if kind.IsNumeric() {
		number := value.Magnitude(kind, v)
		return sortKey{number: number}, number != nil
	}
	return sortKey{text: value.Text(v)}, kind == value.String
}

func (k sortKey) compare(other sortKey) int {
	if k.number != nil {
		return k.number.Cmp(other.number)
	}
	return strings.Compare(k.text, other.text)
}

// column orders the offers by one value. Those without it have no rank.
type column struct {
	kind value.Kind
	// keys and order go by rank, ranks by offer, and blocks hold the ranks within each blockSize offers.
	keys   []sortKey
	order  []int
	ranks  []int
	blocks []span
}

// span holds the ranks from one up to another.
type span struct{ from, to int }

const (
	blockSize  = 64
	maxColumns = 64
	noRank     = -1
)

func newColumn(offers []*entity, read func(*entity) (any, value.Kind, bool)) *column {
	c, keys := &column{ranks: slices.Repeat([]int{noRank}, len(offers))}, make([]sortKey, len(offers))
	for i, offer := range offers {
		v, kind, plain := read(offer)
		if plain && v == nil {
			continue
		}
		key, ordered := keyOf(kind, v)
		if c.kind = cmp.Or(c.kind, kind); !plain || !ordered || kind != c.kind {
			return nil
		}
		keys[i], c.order = key, append(c.order, i)
	}
	slices.SortFunc(c.order, func(a, b int) int { return keys[a].compare(keys[b]) })
	c.blocks = slices.Repeat([]span{{len(offers), 0}}, len(offers)/blockSize+1)
	for rank, i := range c.order {
		block := &c.blocks[i/blockSize]
		c.ranks[i], c.keys, *block = rank, append(c.keys, keys[i]), span{min(block.from, rank), rank + 1}
	}
	return c
}

func (p *pool) column(key testKey, read func(*entity) (any, value.Kind, bool)) *column {
	c, tried := p.columns[key]
	if tried || len(p.columns) >= maxColumns && key.reading == (reading{}) {
		return c
	}
	if p.columns == nil {
		p.columns = map[testKey]*column{}
	}
	p.columns[key] = nil // for a search that reading the values starts
	c = newColumn(p.offers, read)
	p.columns[key] = c
	return c
}

// spans returns the ranks that meet a constraint, if the order decides that.
func (c *column) spans(constraint value.Constraint) ([]span, bool) {
	all, ok := span{0, len(c.keys)}, true
	equal := func(v any) span {
		key, ordered := keyOf(c.kind, v)
		ok = ok && ordered
		if !ordered {
			return all
		}
		return span{
			sort.Search(all.to, func(i int) bool { return c.keys[i].compare(key) >= 0 }),
			sort.Search(all.to, func(i int) bool { return c.keys[i].compare(key) > 0 }),
		}
	}
	list, _ := constraint.Operand.([]any)
	var spans []span
	switch operand := constraint.Operand; constraint.Operator {
	case "equal":
		spans = []span{equal(operand)}
	case "greater_than":
		spans = []span{{equal(operand).to, all.to}}
	case "greater_or_equal":
		spans = []span{{equal(operand).from, all.to}}
	case "less_than":
		spans = []span{{0, equal(operand).from}}
	case "less_or_equal":
		spans = []span{{0, equal(operand).to}}
	case "in_range":
		if len(list) == 2 && list[0] != value.Unbounded {
			all.from = equal(list[0]).from
		}
		spans = []span{all}
		if len(list) == 2 && list[1] != value.Unbounded {
			spans[0].to = max(all.from, equal(list[1]).to)
		}
	case "valid_values":
		for _, v := range list {
			spans = append(spans, equal(v))
		}
	default:
		return nil, false
	}
	return spans, ok
}

// selection is the offers that one test leaves.
type selection struct {
	*column
	spans []span
}

func (s selection) meets(ranks span) bool {
	return slices.ContainsFunc(s.spans, func(own span) bool { return max(own.from, ranks.from) < min(own.to, ranks.to) })
}

func (s selection) size() (size int) {
	for _, own := range s.spans {
		size += own.to - own.from
	}
	return size
}

func (p *pool) selection(t test) (selection, bool) {
	if t.constraint.Operator != "" {
		if c := p.column(testKey{reading: t.reads[0]}, t.reads[0].of); c != nil {
			if spans, ok := c.spans(t.constraint); ok {
				return selection{c, spans}, true
			}
		}
	}
	if t.passes == nil {
		return selection{}, false
	}
	c := p.column(t.key, func(offer *entity) (any, value.Kind, bool) {
		for _, r := range t.reads {
			if _, _, plain := r.of(offer); !plain {
				return nil, value.Any, false
			}
		}
		if !t.passes(offer) {
			return nil, value.Any, true
		}
		return "", value.String, true
	})
	if c == nil {
		return selection{}, false
	}
	return selection{c, []span{{0, len(c.keys)}}}, true
}

// shortlist yields, in order, the offers between two positions that the tests do not rule out.
func (p *pool) shortlist(tests []test, from, to int) iter.Seq[*entity] {
	const tooFew = 2
	var selections []selection
	for i := 0; i < len(tests) && len(p.offers) > tooFew; i++ {
		if s, indexed := p.selection(tests[i]); indexed {
			selections = narrowed(selections, s)
		}
	}
	return func(yield func(*entity) bool) {
		for i := range positions(selections, from, to) {
			ruledOut := slices.ContainsFunc(selections, func(s selection) bool { return !s.meets(span{s.ranks[i], s.ranks[i] + 1}) })
			if !ruledOut && !yield(p.offers[i]) {
				return
			}
		}
	}
}

// narrowed adds a selection. Two bounds on one property make one range.
func narrowed(selections []selection, next selection) []selection {
	for _, s := range selections {
		if s.column == next.column && len(s.spans) == 1 && len(next.spans) == 1 {
			from := max(s.spans[0].from, next.spans[0].from)
			s.spans[0] = span{from, max(from, min(s.spans[0].to, next.spans[0].to))}
			return selections
		}
	}
	return append(selections, next)
}

// positions yields those of a selection that is small, or else those of each block that no selection rules out.
func positions(selections []selection, from, to int) iter.Seq[int] {
	if i := slices.IndexFunc(selections, func(s selection) bool { return s.size() <= blockSize }); i >= 0 {
		var few []int
		for _, own := range selections[i].spans {
			few = append(few, selections[i].order[own.from:own.to]...)
		}
		slices.Sort(few)
		return slices.Values(slices.DeleteFunc(slices.Compact(few), func(i int) bool { return i < from || i >= to }))
	}
	return func(yield func(int) bool) {
		for i := from; i < to; i++ {
			if i%blockSize == 0 && slices.ContainsFunc(selections, func(s selection) bool { return !s.meets(s.blocks[i/blockSize]) }) {
				i += blockSize - 1
			} else if !yield(i) {
				return
			}
		}
	}
}
