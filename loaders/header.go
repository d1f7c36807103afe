package loaders

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

const (
	layoutRows   = 100 // rows that the layout is told from
	layoutBytes  = 1 << 20
	maxTitleRows = 20
)

// A layout is how a table is written.
type layout struct {
	delimiter  byte
	titleRows  int  // rows above the header, not counting empty ones
	misfits    int  // rows that are titles, are not split, or are wider than the header
	convincing bool // most of the rows from the header on are not misfits
}

// findLayout returns the layout with the fewest misfits, and the earlier of
// equals. Counting the rows that fit would favour a wrong delimiter, under
// which each line of a long cell is a row.
func (f *file) findLayout(delimiters string, fallback byte) layout {
	best := layout{delimiter: fallback, misfits: layoutRows + 1}
	for _, delimiter := range []byte(delimiters) {
		rows := f.preview(delimiter, layoutRows, layoutBytes)
		if len(rows) == 0 {
			continue
		}
		titles := findHeader(rows)
		columns, fit := len(rows[titles].cells), 0
		for _, r := range rows[titles:] {
			if len(r.cells) > 1 && r.extent() <= columns {
				fit++
			}
		}
		l := layout{delimiter, titles, len(rows) - fit, 2*fit > len(rows)-titles}
		if columns < 2 || titles > 0 && !l.convincing {
			continue
		}
		if l.convincing && !best.convincing || l.convincing == best.convincing && l.misfits < best.misfits {
			best = l
		}
	}
	return best
}

// findHeader returns the index of the header: the last early row under which all those above read as titles.
func findHeader(rows []row) int {
	header := 0
	for i := 1; i < min(len(rows), maxTitleRows+1); i++ {
		if !slices.ContainsFunc(rows[:i], func(above row) bool { return !isTitle(above, rows[i-1], rows[i:]) }) {
			header = i
		}
	}
	return header
}

// isTitle reports whether r is a title or remark above table, whose first row
// is the header. Last is the row just above that.
func isTitle(r, last row, table []row) bool {
	header := table[0]
	filled, names := r.filled(), header.filled()
	if filled >= names {
		return false
	}
	if r.extent() == 1 {
		return true
	}
	if len(table) > 1 && !slices.ContainsFunc(table[1:], func(below row) bool { return below.extent() > filled }) {
		return false // r would serve as the header
	}
	setApart := header.line > last.line+countLines(last.raw)
	return !holdsData(header) && len(table) > 1 &&
		(setApart || 2*filled <= names || len(r.cells) < names || holdsData(r) || bytes.HasSuffix(r.cells[0], []byte{':'}))
}

func holdsData(r row) bool { return slices.ContainsFunc(r.cells, isData) }

// isData reports whether cell is a number or a date, which names seldom are.
func isData(cell []byte) bool {
	cell = bytes.TrimLeft(cell, "+-")
	return len(cell) > 0 && '0' <= cell[0] && cell[0] <= '9' && len(bytes.Trim(cell, "0123456789+-.,:/ TZ")) == 0
}

// takeSeparatorLine consumes the `sep=;` that Excel reads, and returns its delimiter.
func (f *file) takeSeparatorLine() (delimiter string) {
	sample := f.sample()
	end := bytes.IndexAny(sample, "\r\n")
	if end < 0 {
		return ""
	}
	line := bytes.Trim(sample[:end], `"`)
	if len(line) != len("sep=;") || !bytes.EqualFold(line[:4], []byte("sep=")) || line[4] >= 0x80 {
		return ""
	}
	f.advance(end)
	return string(line[4:])
}

// columnNames gives each column a name of its own, and none the reserved one.
func columnNames(header row, reserved string) []string {
	names := make([]string, len(header.cells))
	taken := map[string]bool{"": true, reserved: true}
	var unnamed []int
	for i, cell := range header.cells {
		names[i] = strings.Join(strings.Fields(string(cell)), " ")
		if taken[names[i]] {
			unnamed = append(unnamed, i)
		}
		taken[names[i]] = true
	}
	last := map[string]int{}
	for _, i := range unnamed {
		if names[i] == "" {
			if names[i] = "column_" + strconv.Itoa(i+1); !taken[names[i]] {
				taken[names[i]] = true
				continue
			}
		}
		for base := names[i]; taken[names[i]]; last[base]++ {
			names[i] = base + "_" + strconv.Itoa(last[base]+2)
		}
		taken[names[i]] = true
	}
	return names
}
