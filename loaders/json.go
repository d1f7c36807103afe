package loaders

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json/jsontext"
)

var errCutShort = errors.New("the file ends before its JSON does")

// A jsonReader streams objects and arrays of objects, however they are laid out.
type jsonReader struct {
	*file
	wrapper wrapper
	scratch []byte
}

func (f *file) readJSON(w wrapper) error {
	r := &jsonReader{file: f, wrapper: w}
	for r.skipSpace() {
		var err error
		switch c := r.buf[0]; {
		case c == '[':
			err = r.readArray()
		case c == '{' && w.path != "":
			err = r.readWrapper()
		case c == '{':
			err = r.readRecord()
		case r.fill(len(utf8Mark)) && hasPrefix(r.buf, utf8Mark): // of files joined with cat
			r.advance(len(utf8Mark))
		default:
			err = r.unexpected("a JSON object or array")
		}
		if err != nil {
			return err
		}
	}
	return r.end()
}

// skipSpace reports whether anything follows the white space.
func (r *jsonReader) skipSpace() bool {
	for r.fill(1) {
		if !isSpace(r.buf[0]) {
			return true
		}
		r.advance(len(r.buf) - len(trimLeft(r.buf)))
	}
	return false
}

// accept consumes c if it comes next.
func (r *jsonReader) accept(c byte) bool {
	if !r.skipSpace() || r.buf[0] != c {
		return false
	}
	r.buf = r.buf[1:]
	return true
}

func (r *jsonReader) unexpected(want string) error {
	if !r.skipSpace() {
		if err := r.end(); err != nil {
			return err
		}
		return r.fail(r.line, errCutShort)
	}
	r.fill(utf8.UTFMax)
	found, size := utf8.DecodeRune(r.buf)
	if found == utf8.RuneError && size == 1 {
		return r.fail(r.line, r.notText())
	}
	return r.fail(r.line, fmt.Errorf("expected %s, found %q", want, found))
}

// list reads the comma-separated items between the bracket that comes next and closer.
func (r *jsonReader) list(closer byte, item func() error) error {
	r.advance(1)
	if r.accept(closer) {
		return nil
	}
	for {
		if err := item(); err != nil {
			return err
		}
		if r.accept(closer) {
			return nil
		}
		if !r.accept(',') {
			return r.unexpected(fmt.Sprintf("',' or %q", closer))
		}
		if line := r.line; r.accept(closer) {
			return r.fail(line, fmt.Errorf("JSON allows no comma before %q", closer))
		}
	}
}

func (r *jsonReader) readArray() error { return r.list(']', r.readRecord) }

func (r *jsonReader) readRecord() error {
	raw, compact, line, err := r.value()
	switch {
	case err != nil:
		return err
	case !utf8.Valid(compact):
		return r.rejectText(line, raw)
	case raw[0] != '{':
		return r.reject(line, raw, errors.New("a record must be a JSON object"))
	case bytes.IndexByte(compact, '\n') >= 0: // inside a string
		offset, _ := syntaxError(raw)
		return r.reject(line+countLines(raw[:offset]), raw, errors.New("a JSON string runs past the end of its line"))
	case &compact[0] != &raw[0]:
		compact = r.out.keep(compact)
	}
	return r.emit(Record{JSON: compact}, line)
}

// value consumes the next value. Compact is valid until the next call.
func (r *jsonReader) value() (raw, compact []byte, line int, err error) {
	if !r.skipSpace() || classOf[r.buf[0]] == closing || classOf[r.buf[0]] == separator {
		return nil, nil, 0, r.unexpected("a JSON value")
	}
	for line = r.line; ; r.grow() {
		end, compact := scanValue(r.buf, &r.scratch)
		switch {
		case end >= 0 && end <= MaxRecordBytes:
			return r.advance(end), compact, line, nil
		case r.overfull() || end >= 0:
			return nil, nil, 0, r.unclosed(errTooLarge)
		case r.complete():
			return nil, nil, 0, r.unclosed(errCutShort)
		case r.err != nil:
			return nil, nil, 0, r.end()
		}
	}
}

// unclosed blames a value with no end in sight on its first mistake, or else on cause.
func (r *jsonReader) unclosed(cause error) error {
	if offset, err := syntaxError(r.buf); err != nil {
		return r.fail(r.line+countLines(r.buf[:offset]), fmt.Errorf("invalid JSON: %w", err))
	}
	return r.fail(r.line, cause)
}

// syntaxError finds the first mistake in the value that text starts with. Ending early is none.
func syntaxError(text []byte) (offset int, cause error) {
	var syntax *jsontext.SyntacticError
	if _, err := newDecoder(text).ReadValue(); errors.As(err, &syntax) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return min(int(syntax.ByteOffset), len(text)), syntax.Err
	}
	return 0, nil
}

func (r *jsonReader) readWrapper() error {
	line := r.line
	var seen []string
	found, err := r.descend(r.wrapper.path, &seen)
	if err != nil || found {
		return err
	}
	hint := ""
	if len(seen) > 0 {
		hint = "; there are arrays of objects at " + quoteList(seen)
	}
	return r.fail(line, fmt.Errorf("the object has no array at %q (--array)%s", r.wrapper.path, hint))
}

// descend reads the array at path within the object that comes next, and
// notes in seen the other arrays of objects that it passes.
func (r *jsonReader) descend(path string, seen *[]string) (found bool, err error) {
	parent := strings.TrimSuffix(r.wrapper.path, path)
	err = r.list('}', func() error {
		name, err := r.memberName()
		if err != nil {
			return err
		}
		rest, within := strings.CutPrefix(path, name+".")
		switch {
		case name == path && r.buf[0] == '[':
			found = true
			return r.readArray()
		case within && r.buf[0] == '{':
			below, err := r.descend(rest, seen)
			found = found || below
			return err
		}
		if r.fill(256); opens(r.buf, '[', "{") && !envelopeNames[fold(name)] && len(*seen) < maxArraysListed {
			*seen = append(*seen, parent+name)
			if r.wrapper.inferred { // from a start that did not show this array
				return r.fail(r.line, ambiguous([]string{r.wrapper.path, parent + name}))
			}
		}
		return r.skipValue()
	})
	return found, err
}

// memberName consumes `"name":` and stops at the value.
func (r *jsonReader) memberName() (string, error) {
	if !r.skipSpace() || r.buf[0] != '"' {
		return "", r.unexpected("a name in quotes")
	}
	raw, _, line, err := r.value()
	if err != nil {
		return "", err
	}
	if !utf8.Valid(raw) {
		return "", r.fail(line, r.notText())
	}
	name, err := jsontext.AppendUnquote(nil, raw)
	if err != nil {
		return "", r.fail(line, fmt.Errorf("invalid JSON name: %w", err))
	}
	if !r.accept(':') || !r.skipSpace() {
		return "", r.unexpected("':' and a value")
	}
	return string(name), nil
}

// skipValue passes over a value of any size.
func (r *jsonReader) skipValue() error {
	if class := classOf[r.buf[0]]; class != opening && class != quote {
		_, _, _, err := r.value()
		return err
	}
	var s skipper
	for r.fill(1) {
		n, done := s.skip(r.buf)
		if r.advance(n); done {
			return nil
		}
	}
	return r.unexpected("the rest of the value")
}
