package loaders

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"
)

type window struct{ r io.Reader }

func readLines(w *window, name string, yield func(Record, error) bool) {
	s := bufio.NewScanner(w.r)
	s.Buffer(nil, MaxRecordBytes)
	at := Position{File: name, Line: 1}
	for ; s.Scan(); at.Line++ {
		line := bytes.Clone(bytes.TrimSpace(s.Bytes()))
		rec, err := Record{JSON: line, At: at}, error(nil)
		if !utf8.Valid(line) {
			rec, err = Record{}, &Error{At: at, Err: errors.New("not valid UTF-8; name the encoding with --encoding"), Skippable: true, Input: line}
		}
		if len(line) > 0 && !yield(rec, err) {
			return
		}
	}
	if s.Err() != nil {
		yield(Record{}, &Error{At: at, Err: s.Err()})
	}
}
