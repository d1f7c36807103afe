package loaders

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
)

const (
	variantsField = "variants"
	groupingRows  = 10_000 // rows that the variants' columns are told from
	groupingBytes = 4 << 20
)

var (
	// variantName matches the columns that shop exports give to variants, even if none differ yet.
	variantName = regexp.MustCompile(`(?i)^(variant[ _]|option ?\d+[ _]value)`)
	// productKeyName matches, after fold, the columns that name a product.
	productKeyName = regexp.MustCompile(`^(handle|slug|id|(product|parent|itemgroup|style)(id|sku|code|handle))$`)
	groupSeed      = maphash.MakeSeed()
)

// A grouper folds the consecutive rows of each product into one record. Which
// columns belong to variants is settled once, so that a field is in the same
// place in every record.
type grouper struct {
	*table
	key       int // the column to group by
	inVariant []bool
	listNoted bool

	// The product being gathered.
	id       []byte
	first    int        // its line
	size     int        // of its cells in values
	values   [][][]byte // for each of its own columns, the distinct cells
	extras   map[extra]bool
	variants []byte // objects, with a comma after each
}

// An extra is a cell that differs from the first in its column.
type extra struct {
	column int
	cell   string
}

func (t *table) readGroups() error {
	g := &grouper{table: t, key: slices.Index(t.names, t.opts.GroupRows), values: make([][][]byte, len(t.names))}
	if g.key < 0 {
		g.key = slices.IndexFunc(t.names, func(name string) bool { return strings.EqualFold(name, t.opts.GroupRows) })
	}
	if g.key < 0 {
		return t.fail(t.header.line, fmt.Errorf("--group-rows: there is no column %q; the first are %s",
			t.opts.GroupRows, quoteList(t.names[:min(len(t.names), 12)])))
	}
	if t.groups == nil {
		t.groups = map[uint64]struct{}{}
	}
	g.findVariantColumns()
	for {
		r, err := t.next()
		if err != nil {
			return err
		}
		if r.cells == nil {
			return g.flush()
		}
		if err := g.take(r); err != nil {
			return err
		}
	}
}

func (g *grouper) findVariantColumns() {
	g.inVariant = make([]bool, len(g.names))
	for column, name := range g.names {
		g.inVariant[column] = variantName.MatchString(name)
	}
	var first row
	for _, r := range g.preview(g.splitter.delimiter, groupingRows, groupingBytes) {
		switch id := r.cell(g.key); {
		case len(id) == 0, r.extent() > len(g.names):
		case !bytes.Equal(id, first.cell(g.key)):
			first = r
		default:
			for column, cell := range r.cells {
				if len(cell) > 0 && !bytes.Equal(cell, first.cell(column)) {
					g.inVariant[column] = true
				}
			}
		}
	}
	g.inVariant[g.key] = false
}

func (g *grouper) take(r row) error {
	id := r.cell(g.key)
	if len(id) == 0 {
		return g.reject(r.line, r.text(), fmt.Errorf("the row has no %q to be grouped by", g.names[g.key]))
	}
	if !bytes.Equal(id, g.id) {
		hash := maphash.Bytes(groupSeed, id)
		if _, seen := g.groups[hash]; seen {
			return g.reject(r.line, r.text(), fmt.Errorf("%q is %.80q again after other products; sort the rows by that column", g.names[g.key], id))
		}
		if err := g.flush(); err != nil {
			return err
		}
		g.groups[hash] = struct{}{}
		g.id, g.first = id, r.line
	}
	start := len(g.variants)
	for column, cell := range r.cells {
		switch {
		case len(cell) == 0:
		case g.inVariant[column]:
			g.variants = appendCell(append(append(g.variants, ','), g.keys[column]...), cell)
		default:
			g.addValue(column, cell, r.line)
		}
	}
	if len(g.variants) > start {
		g.variants[start] = '{'
		g.variants = append(g.variants, '}', ',')
	}
	if g.size+len(g.variants) > MaxRecordBytes {
		return g.fail(g.first, errTooLarge)
	}
	return nil
}

func (g *grouper) addValue(column int, cell []byte, line int) {
	if values := g.values[column]; len(values) > 0 {
		if bytes.Equal(cell, values[0]) || g.extras[extra{column, string(cell)}] {
			return
		}
		if g.extras == nil {
			g.extras = map[extra]bool{}
		}
		g.extras[extra{column, string(cell)}] = true
		if !g.listNoted {
			g.listNoted = true
			g.advise("%q first differs within a product at line %d, so it holds a list of the values and is not part of %q", g.names[column], line, variantsField)
		}
	}
	if line != g.first {
		cell = bytes.Clone(cell) // or a long product would pin every block of its rows
	}
	g.values[column] = append(g.values[column], cell)
	g.size += len(cell) + len(`"",`)
}

func (g *grouper) flush() error {
	if g.id == nil {
		return nil
	}
	out := append(g.scratch[:0], '{')
	for column, values := range g.values {
		switch len(values) {
		case 0:
			continue
		case 1:
			out = appendCell(append(out, g.keys[column]...), values[0])
		default:
			out = append(append(out, g.keys[column]...), '[')
			for _, cell := range values {
				out = append(appendCell(out, cell), ',')
			}
			out[len(out)-1] = ']'
		}
		out = append(out, ',')
		clear(values)
		g.values[column] = values[:0]
	}
	if len(g.variants) > 0 {
		out = append(out, `"`+variantsField+`":[`...)
		out = append(append(out, g.variants[:len(g.variants)-1]...), ']', ',')
	}
	g.scratch, g.variants, g.extras, g.size = out, g.variants[:0], nil, 0
	return g.emitObject(string(g.id), g.first)
}

// suggestGrouping advises --group-rows if the first rows spread products over several.
func (t *table) suggestGrouping() {
	if t.opts.Advise == nil {
		return
	}
	rows := t.preview(t.splitter.delimiter, 500, layoutBytes)
	for column, name := range t.names[:min(len(t.names), 8)] {
		firsts, others := splitRuns(rows, column)
		if len(others) == 0 {
			continue
		}
		if productKeyName.MatchString(fold(name)) || len(firsts) > 1 && len(others) > 1 && onlyFirstsFill(firsts, others) {
			t.advise("%d of the first %d rows continue the product above them; --group-rows %s makes one record of each product, with its variants",
				len(others), len(rows), shellWord(name))
			return
		}
	}
}

// splitRuns parts rows into those that start a run of one value in column and
// those that continue it. It returns nothing unless each value has one run.
func splitRuns(rows []row, column int) (firsts, others []row) {
	seen := map[string]bool{"": true}
	for i, r := range rows {
		switch value := r.cell(column); {
		case i > 0 && bytes.Equal(value, rows[i-1].cell(column)):
			others = append(others, r)
		case seen[string(value)]:
			return nil, nil
		default:
			seen[string(value)] = true
			firsts = append(firsts, r)
		}
	}
	return firsts, others
}

// onlyFirstsFill reports whether some column, such as the title, is filled in all of firsts and none of others.
func onlyFirstsFill(firsts, others []row) bool {
	for column := range firsts[0].cells {
		if !slices.ContainsFunc(firsts, func(r row) bool { return len(r.cell(column)) == 0 }) &&
			!slices.ContainsFunc(others, func(r row) bool { return len(r.cell(column)) > 0 }) {
			return true
		}
	}
	return false
}

var plainWord = regexp.MustCompile(`^[\pL\pN_.-]+$`)

// shellWord quotes a column's name so that pasting the advice runs nothing.
func shellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	escaped := fmt.Sprintf("%.60q", name)
	return "'" + strings.ReplaceAll(escaped[1:len(escaped)-1], "'", `'\''`) + "'"
}
