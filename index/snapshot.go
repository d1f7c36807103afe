package index

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/zonalsearch/zonal/internal/checked"
	"github.com/zonalsearch/zonal/internal/dict"
	"github.com/zonalsearch/zonal/internal/memo"
	"github.com/zonalsearch/zonal/internal/vfs"
	"github.com/zonalsearch/zonal/zones"
)

// ErrNotFound is wrapped by the error for an id that no record has.
var ErrNotFound = errors.New("no record has this id")

func notFound(id string) error { return fmt.Errorf("%q: %w", id, ErrNotFound) }

// A Snapshot is one commit, unchanged until it is released. Callers change none
// of its fields.
type Snapshot struct {
	Schema   *zones.Schema
	Analyzer *zones.Analyzer
	// Segments are in order of size, largest first.
	Segments []*Segment
	// Live counts the records.
	Live       int
	Generation uint64
	// Derived keeps what readers compute once for each commit.
	Derived memo.Table

	index   string
	fs      vfs.FS
	holders atomic.Int32
}

// newSnapshot returns a snapshot with one holder. The schema is valid.
func newSnapshot(fs vfs.FS, schema *zones.Schema, segments []*Segment) *Snapshot {
	s := &Snapshot{Schema: schema, fs: fs}
	s.Segments = slices.SortedStableFunc(slices.Values(segments), func(a, b *Segment) int { return b.Live - a.Live })
	s.Analyzer, _ = zones.NewAnalyzer(schema.Language)
	s.holders.Store(1)
	for _, segment := range segments {
		segment.holders.Add(1)
		s.Live += segment.Live
	}
	return s
}

// hold adds a holder, unless the last one has already let go.
func (s *Snapshot) hold() bool {
	for {
		n := s.holders.Load()
		if n == 0 || s.holders.CompareAndSwap(n, n+1) {
			return n > 0
		}
	}
}

// Release lets go of the snapshot. Nothing read from its segments may be used after.
func (s *Snapshot) Release() {
	if s.holders.Add(-1) == 0 {
		releaseAll(s.Segments)
	}
}

func releaseAll(segments []*Segment) {
	for _, s := range segments {
		s.release()
	}
}

// Read runs a function that reads the segments, and returns its error, or one
// that names a file that proved damaged.
func (s *Snapshot) Read(read func() error) error { return guard(s.fs, s.Segments, read) }

func guard(fs vfs.FS, segments []*Segment, read func() error) error {
	return checked.Guard(func(address uintptr) string {
		for _, s := range segments {
			data := s.mapping.Bytes()
			if address-uintptr(unsafe.Pointer(unsafe.SliceData(data))) < uintptr(len(data)) {
				return s.file.Name
			}
		}
		return fs.Path("")
	}, read)
}

// Manifest returns the snapshot's commit.
func (s *Snapshot) Manifest() *Manifest {
	m := &Manifest{Index: s.index, Generation: s.Generation, Analysis: zones.AnalysisVersion, Schema: s.Schema}
	for _, segment := range s.Segments {
		m.Files = append(m.Files, segment.entry())
	}
	return m
}

// Find returns the place of the record that has an id.
func (s *Snapshot) Find(id string) (segment *Segment, doc uint32, ok bool) {
	i, doc, ok := findIn(s.Segments, []byte(id), new(dict.Cursor))
	if !ok {
		return nil, 0, false
	}
	return s.Segments[i], doc, true
}

// Get returns a copy of the record that has an id.
func (s *Snapshot) Get(id string) ([]byte, error) {
	segment, doc, ok := s.Find(id)
	if !ok {
		return nil, notFound(id)
	}
	return bytes.Clone(new(RecordReader).Record(segment, doc)), nil
}

// Records yields the id and JSON of every record. Both last until the next.
func (s *Snapshot) Records() iter.Seq2[[]byte, []byte] { return liveRecords(s.Segments) }

func liveRecords(segments []*Segment) iter.Seq2[[]byte, []byte] {
	return func(yield func(id, record []byte) bool) {
		var reader RecordReader
		var cursor dict.Cursor
		for _, s := range segments {
			for doc := range uint32(s.Records) {
				if !s.Deleted.Has(doc) && !yield(s.ID(doc, &cursor), reader.Record(s, doc)) {
					return
				}
			}
		}
	}
}
