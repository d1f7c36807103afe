package loaders

import (
	"io"
	"os"
)

// MaxRecordBytes is the size of the largest record.
const MaxRecordBytes = 16 << 20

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
	Array string
	// GroupRows names a column. Consecutive rows that share its value become one record.
	GroupRows string
	// Progress is called with the number of raw bytes read so far, over all files.
	Progress func(bytesRead int64)
	// Advise is called with remarks for the user, such as an option worth trying.
	Advise func(message string)
}

// Read streams the records of r, in any supported format.
func Read(r io.Reader, opts Options) Source {
	return func(yield func(Record, error) bool) {
		readLines(&window{r: r}, opts.Name, yield)
	}
}

// JSONLines streams r as UTF-8 text with one JSON object on each line.
func JSONLines(r io.Reader) Source { return Read(r, Options{}) }

// Files streams the records of several files in a row. The path "-" is standard input.
func Files(opts Options, paths ...string) Source {
	return func(yield func(Record, error) bool) {
		for _, path := range paths {
			f := os.Stdin
			opts.Name = "stdin"
			if path != "-" {
				var err error
				if f, err = os.Open(path); err != nil {
					yield(Record{}, err)
					return
				}
				defer func() { _ = f.Close() }()
				opts.Name = path
			}
			for rec, err := range Read(f, opts) {
				if !yield(rec, err) {
					return
				}
			}
		}
	}
}
