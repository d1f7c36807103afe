package loaders

import (
	"bytes"
	"errors"
	"io"
)

const (
	minBlock = 4 << 10
	maxBlock = 256 << 10
)

// A window holds the unread part of a stream. It reads into blocks that are
// never reused, so records can be slices of them.
type window struct {
	src   io.Reader
	buf   []byte // read but not consumed; its spare capacity takes the next read
	line  int    // of buf[0]
	err   error  // why src gives no more
	block int    // size of the last block
}

// fill reads until buf holds n bytes, and reports whether it does.
func (w *window) fill(n int) bool {
	for len(w.buf) < n && w.err == nil {
		if len(w.buf) == cap(w.buf) {
			w.block = min(max(2*w.block, minBlock), maxBlock)
			size := max(w.block, min(2*len(w.buf), max(n, MaxRecordBytes)+maxBlock))
			w.buf = append(make([]byte, 0, size), w.buf...)
		}
		var read int
		read, w.err = w.src.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+read]
	}
	return len(w.buf) >= n
}

// grow doubles buf, up to just past the record limit, so that scanning an
// unfinished record again from its start takes linear time overall.
func (w *window) grow() { w.fill(min(2*len(w.buf), MaxRecordBytes+len("\r\n")) + 1) }

// overfull reports whether buf is longer than any record with its line ending.
func (w *window) overfull() bool { return len(w.buf) > MaxRecordBytes+len("\r\n") }

// complete reports whether buf holds all the rest of the stream.
func (w *window) complete() bool { return errors.Is(w.err, io.EOF) }

// advance consumes n bytes and returns them.
func (w *window) advance(n int) []byte {
	taken := w.buf[:n:n]
	w.buf = w.buf[n:]
	w.line += bytes.Count(taken, []byte{'\n'})
	return taken
}

// An arena hands out slices of blocks that are never reused.
type arena struct {
	free  []byte
	block int
}

func (a *arena) keep(text []byte) []byte {
	if len(text) > len(a.free) {
		if len(text) > maxBlock/8 {
			return bytes.Clone(text)
		}
		a.block = min(max(2*a.block, minBlock, len(text)), maxBlock)
		a.free = make([]byte, a.block)
	}
	n := copy(a.free, text)
	kept := a.free[:n:n]
	a.free = a.free[n:]
	return kept
}

// countLines counts line endings: LF and CRLF, or else CR.
func countLines(text []byte) int {
	if n := bytes.Count(text, []byte{'\n'}); n > 0 {
		return n
	}
	return bytes.Count(text, []byte{'\r'})
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func trimLeft(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func trim(text []byte) []byte {
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return trimLeft(text)
}
