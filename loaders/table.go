package loaders

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// A table is a CSV or TSV file whose header has been read.
type table struct {
	*file
	splitter   *splitter
	header     row
	names      []string
	keys       [][]byte // `"name":`
	scratch    []byte
	shortNoted bool
	totalNoted bool
}

func (f *file) readTable(format string) error {
	t, err := f.openTable(format)
	if t == nil {
		return err
	}
	t.remarkOnUnits()
	if f.opts.GroupRows != "" {
		return t.readGroups()
	}
	t.suggestGrouping()
	for {
		r, err := t.next()
		if r.cells == nil {
			return err
		}
		t.scratch = append(t.scratch[:0], '{')
		for column, cell := range r.cells {
			if len(cell) > 0 {
				t.scratch = append(appendCell(append(t.scratch, t.keys[column]...), cell), ',')
			}
		}
		if err := t.emitObject("", r.line); err != nil {
			return err
		}
	}
}

// openTable reads up to the first row of data. It returns nil if there is no header.
func (f *file) openTable(format string) (*table, error) {
	declared := format != "" || f.extension() == ".csv" || f.extension() == ".tsv"
	// A comma is likelier within names and numbers than a tab or a semicolon is.
	delimiters, fallback := "\t;,|", byte(',')
	switch stated := f.takeSeparatorLine(); {
	case stated != "":
		delimiters, fallback, declared = stated, stated[0], true
	case format == "tsv":
		delimiters, fallback = "\t", '\t'
	case f.extension() == ".tsv":
		fallback = '\t'
	}
	l := f.findLayout(delimiters, fallback)
	t := &table{file: f, splitter: newSplitter(l.delimiter)}
	var err error
	for range l.titleRows + 1 {
		if t.header, err = f.nextRow(t.splitter); t.header.cells == nil {
			return nil, err
		}
	}
	line := t.header.line
	switch {
	case !utf8.Valid(t.header.raw):
		return nil, f.fail(line, f.notText())
	case !l.convincing && !declared:
		return nil, f.fail(line, errors.New("this is neither JSON nor a table with a header; if it is a table, pass --format csv"))
	case l.titleRows > 0:
		f.advise("line %d was read as the header, and the lines above it were left out", line)
	case holdsData(t.header):
		f.advise("line %d was read as the header, but it holds numbers; a table needs a row of column names", line)
	}
	t.header.cells = slices.Clone(t.header.cells)
	reserved := ""
	if f.opts.GroupRows != "" {
		reserved = variantsField
	}
	t.names = columnNames(t.header, reserved)
	for _, name := range t.names {
		t.keys = append(t.keys, append(appendString(nil, []byte(name)), ':'))
	}
	return t, nil
}

// next returns the next row of data, no wider than the header, or one without
// cells at the end. It reports the bad rows on its way.
func (t *table) next() (row, error) {
	for {
		r, err := t.nextRow(t.splitter)
		switch {
		case r.cells == nil:
			return r, err
		case !utf8.Valid(r.raw):
			err = t.rejectText(r.line, r.text())
		case r.extent() > len(t.names):
			err = t.reject(r.line, r.text(), fmt.Errorf("the row has %d cells and the header has %d; put quotes around a cell that holds %q",
				r.extent(), len(t.names), t.splitter.delimiter))
		case !t.isDecoration(r):
			t.remarkOn(r)
			r.cells = r.cells[:r.extent()]
			return r, nil
		}
		if err != nil {
			return row{}, err
		}
	}
}

var totalLabels = wordSet("total totals subtotal grandtotal sum summe gesamt")

// remarkOn points out, once for each kind, a row that may not be what the user meant to load.
func (t *table) remarkOn(r row) {
	if !t.shortNoted && len(r.cells) < len(t.names) && len(r.cells) < t.header.extent() {
		t.shortNoted = true
		t.advise("line %d has %d cells and the header has %d; the last columns of such rows were read as empty",
			r.line, len(r.cells), t.header.extent())
	}
	label := r.cells[0]
	if !t.totalNoted && len(label) > 0 && len(label) <= len("Grand total:") && strings.IndexByte("TSGtsg", label[0]) >= 0 &&
		totalLabels[fold(strings.TrimSuffix(string(label), ":"))] {
		t.totalNoted = true
		t.advise("line %d looks like a row of totals, and was read as a record; remove it if it is none", r.line)
	}
}

// remarkOnUnits points out a first row that has only short words, over numbers.
func (t *table) remarkOnUnits() {
	rows := t.preview(t.splitter.delimiter, 2, sampleBytes)
	if len(rows) < 2 || holdsData(rows[0]) {
		return
	}
	for column, cell := range rows[0].cells {
		if len(cell) > 0 && (len(cell) > len("[kg/m3]") || !isData(rows[1].cell(column))) {
			return
		}
	}
	t.advise("line %d looks like a row of units, and was read as a record; remove it if it is none", rows[0].line)
}

// isDecoration reports whether r is a rule of dashes, a Markdown fence, or the
// header again, as in files joined with cat.
func (t *table) isDecoration(r row) bool {
	if len(t.names) < 2 {
		return false
	}
	if first := r.cells[0]; hasPrefix(first, "--") || hasPrefix(first, "==") || hasPrefix(first, "```") {
		return len(bytes.Trim(r.raw, "-=+` \r\n"+string(t.splitter.delimiter))) == 0
	}
	return bytes.Equal(bytes.TrimPrefix(r.text(), []byte(utf8Mark)), t.header.text())
}

// emitObject emits the members in scratch, which has a comma after each.
func (t *table) emitObject(id string, line int) error {
	if len(t.scratch) > MaxRecordBytes {
		return t.fail(line, errTooLarge)
	}
	t.scratch[len(t.scratch)-1] = '}'
	return t.emit(Record{JSON: t.out.keep(t.scratch), ID: id}, line)
}

// appendCell appends a cell that is not empty: as it is if it holds a JSON
// array or object, and as a string otherwise.
func appendCell(out, cell []byte) []byte {
	value := trim(cell)
	if len(value) < 2 || classOf[value[0]] != opening || classOf[value[len(value)-1]] != closing || !json.Valid(value) {
		return appendString(out, cell)
	}
	if bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 {
		var scratch []byte
		_, value = scanValue(value, &scratch)
	}
	return append(out, value...)
}

func appendString(out, text []byte) []byte {
	out, _ = jsontext.AppendQuote(out, text) // fails only on invalid UTF-8, which was turned away
	return out
}
