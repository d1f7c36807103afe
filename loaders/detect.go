package loaders

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/goccy/go-json/jsontext"
)

// sampleBytes is how much text the format is told from.
const sampleBytes = 64 << 10

func (f *file) readFormat() error {
	format := strings.ToLower(f.opts.Format)
	switch format {
	case "", "jsonl", "ndjson", "json", "bulk", "csv", "tsv":
	default:
		return fmt.Errorf("unknown --format %q: use jsonl, json, bulk, csv or tsv", f.opts.Format)
	}
	f.skipBlankLines()
	sample := f.sample()
	if len(sample) == 0 {
		return f.end()
	}
	if err := refuseOtherText(sample); err != nil {
		return f.fail(f.line, err)
	}
	if format == "csv" || format == "tsv" || format == "" && !looksLikeJSON(sample, f.extension()) {
		if f.opts.Array != "" {
			return f.fail(f.line, errors.New("--array is for JSON, and this file is a table"))
		}
		return f.readTable(format)
	}
	if f.opts.GroupRows != "" {
		return f.fail(f.line, errors.New("--group-rows is for CSV and TSV, and this file is JSON"))
	}
	if f.opts.Array != "" && f.opts.Array != wholeObject {
		return f.readJSON(wrapper{path: f.opts.Array})
	}
	switch format {
	case "jsonl", "ndjson":
		return f.readLines()
	case "bulk":
		return f.readBulk()
	}
	return f.readAnyJSON(format == "")
}

func (f *file) readAnyJSON(mayBeLines bool) error {
	object, followed := f.firstObject()
	lines, broken := false, false
	if mayBeLines {
		lines, broken = f.looksLikeLines()
	}
	if lines && startsWithAction(f.sample()) {
		return f.readBulk()
	}
	if f.opts.Array == "" && (!broken || !mostlyObjects(f.sample())) {
		w, err := f.findWrapper(object, followed)
		if err != nil {
			return err
		}
		if w.path != "" {
			return f.readJSON(w)
		}
	}
	if lines {
		return f.readLines()
	}
	return f.readJSON(wrapper{})
}

func (f *file) sample() []byte {
	f.fill(sampleBytes + 1)
	return f.buf[:min(len(f.buf), sampleBytes)]
}

// skipBlankLines keeps the first line's indent, which in a TSV file is empty cells.
func (f *file) skipBlankLines() {
	for {
		sample := f.sample()
		blank := sample[:len(sample)-len(trimLeft(sample))]
		n := bytes.LastIndexByte(blank, '\n') + 1
		if f.complete() && len(blank) == len(f.buf) {
			n = len(blank)
		}
		if n == 0 {
			return
		}
		f.advance(n)
	}
}

// extension is that of the file's name, less any for compression.
func (f *file) extension() string {
	name := strings.ToLower(f.name)
	for _, packed := range []string{".gz", ".gzip", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, packed)
	}
	return filepath.Ext(name)
}

func refuseOtherText(sample []byte) error {
	head, controls := sample[:min(len(sample), 1024)], 0
	for _, c := range head {
		if c < ' ' && !isSpace(c) && c != '\x1b' {
			controls++
		}
	}
	if controls > 1 && controls > len(head)/20 {
		return errors.New("this is a binary file, not text; if it is UTF-16 with no byte-order mark, pass --encoding utf-16le or utf-16be")
	}
	head = bytes.ToLower(trimLeft(head))
	if hasPrefix(head, "<?xml") || hasPrefix(head, "<!doctype") || hasPrefix(head, "<html") {
		return errors.New("this file is XML or HTML: " + exportIt)
	}
	return nil
}

func looksLikeJSON(sample []byte, extension string) bool {
	text := trimLeft(sample)
	switch {
	case len(text) == 0, opens(text, '{', `"}`), opens(text, '[', "{]"):
		return true
	case extension == ".csv", extension == ".tsv":
		return false
	case extension == ".json", extension == ".jsonl", extension == ".ndjson":
		return true
	}
	return text[0] == '{' || opens(text, '[', `["-0123456789`) || mostlyObjects(sample)
}

// opens reports whether text starts with bracket and goes on, after any white
// space, with one of next or not at all.
func opens(text []byte, bracket byte, next string) bool {
	if len(text) == 0 || text[0] != bracket {
		return false
	}
	text = trimLeft(text[1:])
	return len(text) == 0 || strings.IndexByte(next, text[0]) >= 0
}

// looksLikeLines tells JSON Lines, perhaps with broken lines, from JSON laid
// out in any other way. It also reports whether the sample has a syntax error.
func (f *file) looksLikeLines() (lines, broken bool) {
	if opens(trimLeft(f.buf), '[', "{]") {
		return false, false
	}
	first, rest, _ := bytes.Cut(f.buf, []byte{'\n'})
	if len(first) > sampleBytes { // too long to be worth parsing here
		end, _ := scanValue(trimLeft(first), nil)
		return end == len(trim(first)) || mostlyObjects(f.buf[len(first):]), false
	}
	first = trim(first)
	onOwnLines, broken := probeLines(f.sample(), f.complete() && len(f.buf) <= sampleBytes)
	if !broken && !onOwnLines && mostlyObjects(f.sample()) { // the mistake may lie past the sample
		_, mistake := syntaxError(f.buf)
		broken = mistake != nil
	}
	switch {
	case !broken && !onOwnLines:
		return false, false
	case isObjectLine(first), mostlyObjects(f.sample()):
		return true, broken
	case len(first) <= 1, first[0] == '[':
		return false, broken
	}
	return len(trim(rest)) == 0 || f.extension() == ".jsonl" || f.extension() == ".ndjson", broken
}

// probeLines parses sample as JSON values in a row.
func probeLines(sample []byte, complete bool) (onOwnLines, broken bool) {
	dec := newDecoder(sample)
	onOwnLines = true
	for values := 0; ; values++ {
		from := dec.InputOffset()
		value, err := dec.ReadValue()
		switch {
		case errors.Is(err, io.EOF):
			return onOwnLines, false
		case errors.Is(err, io.ErrUnexpectedEOF) && !complete:
			return onOwnLines && values > 0, false
		case err != nil:
			return false, true
		}
		gap := sample[from : int(dec.InputOffset())-len(value)]
		if bytes.IndexByte(value, '\n') >= 0 || values > 0 && bytes.IndexByte(gap, '\n') < 0 {
			onOwnLines = false
		}
	}
}

// newDecoder checks the grammar only: the rest is judged record by record.
func newDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func isObjectLine(line []byte) bool {
	return len(line) > 1 && line[0] == '{' && line[len(line)-1] == '}'
}

// namedObject matches the start of an object as it cannot be written in a quoted cell of a table.
var namedObject = regexp.MustCompile(`^\{\s*"[^",;|\t][^"]*"\s*:`)

// mostlyObjects reports whether at least half of the lines after the first look like whole objects.
func mostlyObjects(text []byte) bool {
	_, rest, _ := bytes.Cut(text, []byte{'\n'})
	lines, objects := 0, 0
	for line := range bytes.Lines(rest) {
		cutOff := line[len(line)-1] != '\n' && len(line) > sampleBytes/2
		if line = trim(line); len(line) > 0 {
			lines++
		}
		if (isObjectLine(line) || cutOff) && namedObject.Match(line) {
			objects++
		}
	}
	return objects > 0 && 2*objects >= lines
}
