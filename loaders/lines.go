package loaders

import (
	"bytes"
	"unicode/utf8"
)

// readLines leaves the syntax to the index, which checks it on all cores.
func (f *file) readLines() error {
	for {
		text, line, err := f.nextLine()
		switch {
		case text == nil:
			return err
		case utf8.Valid(text):
			err = f.emit(Record{JSON: text}, line)
		default:
			err = f.rejectText(line, text)
		}
		if err != nil {
			return err
		}
	}
}

// nextLine returns the next line that is not blank, or nil when there is none.
func (f *file) nextLine() (text []byte, line int, err error) {
	for searched := 0; ; {
		n := bytes.IndexByte(f.buf[searched:], '\n')
		switch {
		case n >= 0:
			n += searched + 1
		case f.overfull():
			return nil, 0, f.fail(f.line, errTooLarge)
		case f.err == nil:
			searched = len(f.buf)
			f.fill(searched + 1)
			continue
		case f.complete() && len(f.buf) > 0:
			n = len(f.buf)
		default:
			return nil, 0, f.end()
		}
		text, line = trim(f.buf[:n]), f.line
		f.buf, searched = f.buf[n:], 0
		f.line++
		// Files joined with cat keep their byte-order marks.
		if hasPrefix(text, utf8Mark) {
			text = text[len(utf8Mark):]
		}
		if len(text) > MaxRecordBytes {
			return nil, 0, f.fail(line, errTooLarge)
		}
		if len(text) > 0 {
			return text[:len(text):len(text)], line, nil
		}
	}
}
