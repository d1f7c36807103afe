package loaders

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"
)

// MaxRecordBytes is the size of the largest record. A larger one ends the stream.
const MaxRecordBytes = 16 << 20

var (
	errTooLarge = fmt.Errorf("the record is larger than the limit of %d MiB", MaxRecordBytes>>20)
	errStopped  = errors.New("the consumer stopped")
)

// Options say how to read a file. The zero value tells the format from the content.
type Options struct {
	// Name is the file's name in positions. Its extension helps to tell the format.
	Name string
	// Format is "jsonl", "json", "bulk", "csv" or "tsv". Empty tells it from the content.
	Format string
	// Encoding names the text encoding, such as "windows-1252". Empty is UTF-8.
	// A byte-order mark overrides it.
	Encoding string
	// Array is the dotted path of the array of records inside a JSON object.
	// "." says that the object is itself the record.
	Array string
	// GroupRows names a column. Consecutive rows that share its value become one record.
	GroupRows string
	// Progress is called with the number of raw bytes read so far, over all files.
	Progress func(bytesRead int64)
	// Advise is called with remarks for the user, such as an option worth trying.
	Advise func(message string)
}

// JSONLines streams r as UTF-8 text with one JSON object on each line.
func JSONLines(r io.Reader) Source {
	return stream(Options{}, func(l *load) error {
		f := &file{load: l, window: window{src: r, line: 1}, charset: "UTF-8"}
		f.fill(len(utf8Mark))
		if hasPrefix(f.buf, utf8Mark) {
			f.advance(len(utf8Mark))
		}
		return f.readLines()
	})
}

// Read streams the records of r, in any supported format, compressed or not.
func Read(r io.Reader, opts Options) Source {
	return stream(opts, func(l *load) error { return l.read(r, opts.Name) })
}

// Files streams the records of several files in a row. The path "-" is standard input.
func Files(opts Options, paths ...string) Source {
	return stream(opts, func(l *load) error {
		// A mistyped last name should not cost the time of loading the others.
		for _, path := range paths {
			if err := checkPath(path); err != nil {
				return err
			}
		}
		for _, path := range paths {
			if err := l.readPath(path); err != nil {
				return err
			}
		}
		return nil
	})
}

func checkPath(path string) error {
	if path == "-" {
		return nil
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return fmt.Errorf("%s is a directory, not a file of records", path)
	}
	return err
}

// A load is one pass over one or more files.
type load struct {
	opts      Options
	yield     func(Record, error) bool
	bytesRead int64
	groups    map[uint64]struct{} // hashes of the GroupRows values seen
}

func stream(opts Options, run func(*load) error) Source {
	return func(yield func(Record, error) bool) {
		if err := run(&load{opts: opts, yield: yield}); err != nil && !errors.Is(err, errStopped) {
			yield(Record{}, err)
		}
	}
}

func (l *load) readPath(path string) error {
	if path == "-" {
		return l.read(os.Stdin, "stdin")
	}
	r, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	return l.read(r, path)
}

func (l *load) read(r io.Reader, name string) error {
	named, err := encodingNamed(l.opts.Encoding)
	if err != nil {
		return err
	}
	f := &file{load: l, name: name, window: window{line: 1}}
	raw, release, err := decompress(progressReader{r, l})
	if err != nil {
		return f.readFailed(err)
	}
	defer release()
	if f.src, f.charset, err = decode(raw, named); err != nil {
		return f.readFailed(err)
	}
	if err = f.readFormat(); err == nil && !f.yielded {
		f.advise("the file holds no records")
	}
	return err
}

type progressReader struct {
	src  io.Reader
	load *load
}

func (r progressReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	r.load.bytesRead += int64(n)
	if n > 0 && r.load.opts.Progress != nil {
		r.load.opts.Progress(r.load.bytesRead)
	}
	return n, err
}

// A file is the text of one input. The methods that read it return an error
// only when the stream must end.
type file struct {
	*load
	window
	name    string
	charset string
	out     arena
	yielded bool
}

func (f *file) at(line int) Position { return Position{File: f.name, Line: line} }

func (f *file) emit(rec Record, line int) error {
	rec.At, f.yielded = f.at(line), true
	if !f.yield(rec, nil) {
		return errStopped
	}
	return nil
}

// reject reports one bad record.
func (f *file) reject(line int, input []byte, cause error) error {
	f.yielded = true
	if !f.yield(Record{}, &Error{At: f.at(line), Err: cause, Skippable: true, Input: input}) {
		return errStopped
	}
	return nil
}

// rejectText reports a record that starts at line and is not valid text.
func (f *file) rejectText(line int, input []byte) error {
	valid := 0
	for valid < len(input) {
		r, size := utf8.DecodeRune(input[valid:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		valid += size
	}
	return f.reject(line+countLines(input[:valid]), input, f.notText())
}

func (f *file) notText() error {
	return fmt.Errorf("the bytes are not valid %s text; name the file's encoding with --encoding, such as windows-1252 or shift_jis", f.charset)
}

func (f *file) fail(line int, cause error) error { return &Error{At: f.at(line), Err: cause} }

// end is the outcome of having run out of text.
func (f *file) end() error {
	if f.complete() {
		return nil
	}
	return f.readFailed(f.err)
}

func (f *file) readFailed(cause error) error {
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		cause = fmt.Errorf("the file is cut short: %w", cause)
	}
	return f.fail(f.line, cause)
}

func (f *file) advise(format string, args ...any) {
	if f.opts.Advise == nil {
		return
	}
	message := fmt.Sprintf(format, args...)
	if f.name != "" {
		message = f.name + ": " + message
	}
	f.opts.Advise(message)
}
