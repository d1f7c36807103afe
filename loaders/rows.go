package loaders

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// Rows are split here and not by encoding/csv, which has no size limit, does
// not end lines at CR, and either refuses `27" monitor` or, with LazyQuotes,
// lets one stray quote swallow the rows after it.

const maxColumns = 1 << 16

var (
	errPartialRow  = errors.New("the text ends within the row")
	errOpenQuote   = errors.New("a quoted cell is never closed")
	errStrayQuote  = errors.New(`a quoted cell runs over several lines and has text after its closing quote; write a quote inside quotes as ""`)
	errManyColumns = fmt.Errorf("the row has more than the limit of %d columns", maxColumns)
)

// A row is the cells of one line of a table, or of several if a cell has line breaks.
type row struct {
	cells [][]byte
	raw   []byte // with its line ending
	line  int
}

// filled counts the cells that are not empty.
func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

// extent counts the cells up to the last that is not empty.
func (r row) extent() int {
	n := len(r.cells)
	for n > 0 && len(r.cells[n-1]) == 0 {
		n--
	}
	return n
}

func (r row) cell(column int) []byte {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return nil
}

func (r row) text() []byte { return bytes.TrimRight(r.raw, "\r\n") }

// A splitter cuts text into rows. A row's list of cells lasts until the next
// row; the cells themselves last for ever.
type splitter struct {
	delimiter byte
	endsCell  [256]bool
	cells     [][]byte
	unescaped arena
	scratch   []byte
}

func newSplitter(delimiter byte) *splitter {
	s := &splitter{delimiter: delimiter}
	s.endsCell[delimiter], s.endsCell['\n'], s.endsCell['\r'] = true, true, true
	return s
}

// split returns the first row of text. Complete says that no more text follows.
func (s *splitter) split(text []byte, complete bool) (row, error) {
	s.cells = s.cells[:0]
	for i := 0; ; i++ {
		if len(s.cells) == maxColumns {
			return row{}, errManyColumns
		}
		cell, n, err := s.cell(text[i:], complete)
		if err != nil {
			return row{}, err
		}
		s.cells = append(s.cells, cell)
		switch i += n; {
		case i < len(text) && text[i] == s.delimiter:
			continue
		case i+1 >= len(text) && !complete: // a CR may yet be followed by LF
			return row{}, errPartialRow
		case hasPrefix(text[i:], "\r\n"):
			i += 2
		case i < len(text):
			i++
		}
		return row{cells: s.cells, raw: text[:i:i]}, nil
	}
}

// cell returns the first cell of text, without padding, and the offset of what ends it.
func (s *splitter) cell(text []byte, complete bool) (cell []byte, end int, err error) {
	start := s.skipPadding(text, 0)
	if start < len(text) && text[start] == '"' {
		content, escaped, closed := quoted(text[start+1:])
		switch {
		case !closed && complete:
			return nil, 0, errOpenQuote
		case !closed:
			return nil, 0, errPartialRow
		}
		if end = s.skipPadding(text, start+len(content)+2); end == len(text) || s.endsCell[text[end]] {
			if escaped {
				content = s.unescape(content)
			}
			return content, end, nil
		}
		if bytes.ContainsAny(content, "\r\n") {
			return nil, 0, errStrayQuote
		}
		// The quotes are part of the text, as in `"Best" lamp`.
	}
	end = len(text)
	for i, c := range text[start:] {
		if s.endsCell[c] {
			end = start + i
			break
		}
	}
	return trim(text[start:end]), end, nil
}

func (s *splitter) skipPadding(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') && text[i] != s.delimiter {
		i++
	}
	return i
}

// quoted returns text up to the first quote that is not doubled.
func quoted(text []byte) (content []byte, escaped, closed bool) {
	for i := 0; ; i += 2 {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return nil, false, false
		}
		if i += n; i+1 == len(text) || text[i+1] != '"' {
			return text[:i], escaped, true
		}
		escaped = true
	}
}

func (s *splitter) unescape(content []byte) []byte {
	s.scratch = s.scratch[:0]
	for {
		n := bytes.IndexByte(content, '"')
		if n < 0 {
			s.scratch = append(s.scratch, content...)
			return s.unescaped.keep(s.scratch)
		}
		s.scratch, content = append(s.scratch, content[:n+1]...), content[n+2:]
	}
}

// nextRow returns the next row that is not empty, or one without cells when there is none.
func (f *file) nextRow(s *splitter) (row, error) {
	for f.fill(1) {
		r, err := s.split(f.buf, f.complete())
		switch {
		case err == nil && len(r.text()) <= MaxRecordBytes:
			r.line = f.line
			f.buf = f.buf[len(r.raw):]
			if f.line += countLines(r.raw); r.extent() > 0 {
				return r, nil
			}
		case err != nil && !errors.Is(err, errPartialRow):
			return row{}, f.fail(f.line, err)
		case err == nil || f.overfull():
			return row{}, f.fail(f.line, fmt.Errorf("%w, or a quote is never closed", errTooLarge))
		case f.err != nil:
			return row{}, f.end()
		default:
			f.grow()
		}
	}
	return row{}, f.end()
}

// previewCells bounds the memory of a preview.
const previewCells = 1 << 20

// preview returns the first rows that are not empty, within about size bytes, without consuming them.
func (f *file) preview(delimiter byte, maxRows, size int) []row {
	f.fill(size)
	ahead := file{load: f.load, window: f.window}
	if ahead.err == nil || len(ahead.buf) > size {
		ahead.buf, ahead.err = ahead.buf[:min(size, len(ahead.buf))], errPartialRow
	}
	var rows []row
	for s, cells := newSplitter(delimiter), 0; len(rows) < maxRows && cells < previewCells; {
		r, _ := ahead.nextRow(s) // an error comes again when the rows are read
		if r.cells == nil {
			break
		}
		r.cells = slices.Clone(r.cells)
		rows, cells = append(rows, r), cells+len(r.cells)
	}
	return rows
}
