package loaders

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// maxZstdWindow is the most that the zstd command accepts without being asked.
const maxZstdWindow = 128 << 20

const utf8Mark = "\xef\xbb\xbf"

// peek returns up to n bytes from the start of r, and a reader of all of r.
func peek(r io.Reader, n int) ([]byte, io.Reader, error) {
	w := window{src: r}
	if w.fill(n); w.err != nil && !w.complete() {
		return nil, nil, w.err
	}
	if w.complete() {
		return w.buf, bytes.NewReader(w.buf), nil
	}
	return w.buf, io.MultiReader(bytes.NewReader(w.buf), r), nil
}

func decompress(r io.Reader) (raw io.Reader, release func(), err error) {
	head, r, err := peek(r, 4)
	switch {
	case err != nil:
		return nil, nil, err
	case hasPrefix(head, "\x1f\x8b"):
		z, err := gzip.NewReader(buffered(r))
		if err != nil {
			return nil, nil, fmt.Errorf("reading gzip: %w", err)
		}
		return z, func() {}, nil
	case hasPrefix(head, "\x28\xb5\x2f\xfd"), hasPrefix(head, "\x50\x2a\x4d\x18"): // pzstd opens with a skippable frame
		z, err := zstd.NewReader(buffered(r), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, nil, fmt.Errorf("reading zstd: %w", err)
		}
		return z, z.Close, nil
	}
	return r, func() {}, nil
}

func buffered(r io.Reader) io.Reader { return bufio.NewReaderSize(r, 64<<10) }

// A charset is a text encoding. UTF-8 has a nil Encoding: it is checked, not converted.
type charset struct {
	name string
	encoding.Encoding
}

func encodingNamed(name string) (charset, error) {
	if name == "" {
		return charset{name: "UTF-8"}, nil
	}
	// The WHATWG's labels have "latin1" but not the commoner spelling "latin-1".
	enc, err := htmlindex.Get(strings.Replace(strings.ToLower(name), "latin-", "latin", 1))
	if err != nil {
		return charset{}, fmt.Errorf("unknown --encoding %q: use a name such as utf-8, utf-16le, windows-1252, iso-8859-2 or shift_jis", name)
	}
	if enc == unicode.UTF8 {
		enc = nil
	}
	return charset{name, enc}, nil
}

// byteOrderMarks lists longer marks before their prefixes.
var byteOrderMarks = []struct {
	mark string
	charset
}{
	{utf8Mark, charset{name: "UTF-8"}},
	{"\xff\xfe\x00\x00", charset{"UTF-32", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}},
	{"\x00\x00\xfe\xff", charset{"UTF-32", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}},
	{"\xff\xfe", charset{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}},
	{"\xfe\xff", charset{"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}},
}

// decode converts r to UTF-8. Bytes that are not valid in the source are not
// valid in the result, so the one check of each record finds them, at their line.
func decode(r io.Reader, cs charset) (text io.Reader, charsetName string, err error) {
	head, r, err := peek(r, 512)
	if err != nil {
		return nil, "", err
	}
	if err := refuseKnownBinary(head); err != nil {
		return nil, "", err
	}
	for _, m := range byteOrderMarks {
		if hasPrefix(head, m.mark) {
			cs = m.charset
			if _, err := io.CopyN(io.Discard, r, int64(len(m.mark))); err != nil {
				return nil, "", err
			}
			break
		}
	}
	if cs.Encoding == nil {
		return r, cs.name, nil
	}
	strict := strictDecoder{Transformer: cs.NewDecoder()}
	if written, err := cs.NewEncoder().String(replacement); err == nil {
		strict.written = []byte(written)
	}
	return transform.NewReader(buffered(r), strict), cs.name, nil
}

const replacement = "\ufffd"

// A strictDecoder spoils the replacement characters that its decoder puts for
// bad bytes, and keeps those that the source spells out.
type strictDecoder struct {
	transform.Transformer
	written []byte // U+FFFD in the source's encoding, if it has one
}

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	out := dst[:nDst]
	found := bytes.Count(out, []byte(replacement))
	if found == 0 || len(d.written) > 0 && found <= bytes.Count(src[:nSrc], d.written) {
		return nDst, nSrc, err
	}
	for range found {
		out = out[bytes.Index(out, []byte(replacement)):]
		out[0] = 0xff
	}
	return nDst, nSrc, err
}

const exportIt = "export the records as CSV or JSON"

var knownBinaries = []struct {
	offset              int
	magic, kind, remedy string
}{
	{0, "%PDF-", "a PDF document", exportIt},
	{0, "PK\x03\x04", "an XLSX workbook or another ZIP archive", "save the sheet as CSV, or unpack the archive"},
	{0, "\xd0\xcf\x11\xe0", "an XLS workbook or another Office document", "save the sheet as CSV"},
	{0, "PAR1\x15", "a Parquet file", exportIt},
	{0, "SQLite format 3\x00", "an SQLite database", exportIt},
	{0, "\xfd7zXZ\x00", "an xz archive", "unpack it first"},
	{4, "1AY&SY", "a bzip2 archive", "unpack it first"},
	{257, "ustar\x00", "a tar archive", "unpack it first"},
	{257, "ustar  \x00", "a tar archive", "unpack it first"},
	{0, "\x1f\x8b", "compressed twice", "unpack it first"},
}

func refuseKnownBinary(head []byte) error {
	for _, b := range knownBinaries {
		if len(head) > b.offset && hasPrefix(head[b.offset:], b.magic) {
			return fmt.Errorf("this file is %s, not text: %s", b.kind, b.remedy)
		}
	}
	return nil
}
