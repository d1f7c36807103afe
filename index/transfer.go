package index

import (
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/zonalsearch/zonal/internal/checked"
	"github.com/zonalsearch/zonal/internal/vfs"
)

// Folder returns the folder that holds the store's files.
func (s *Store) Folder() vfs.FS { return s.fs }

// OpenFile verifies the whole of a segment's file, and returns a reader of it.
// Reads fail once the snapshot is released, so the reader may be handed to code
// that keeps it longer, as an HTTP client does with a cancelled request.
func (s *Snapshot) OpenFile(name string) (*io.SectionReader, error) {
	i := slices.IndexFunc(s.Segments, func(segment *Segment) bool { return segment.name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s: %w", s.fs.Path(name), fs.ErrNotExist)
	}
	segment := s.Segments[i]
	if err := s.Read(func() error { segment.file.Verify(); return nil }); err != nil {
		return nil, err
	}
	data := segment.mapping.Bytes()
	return io.NewSectionReader(mappedFile{s, data}, 0, int64(len(data))), nil
}

// A mappedFile is read through a section reader, which keeps reads within it.
type mappedFile struct {
	snapshot *Snapshot
	data     []byte
}

func (f mappedFile) ReadAt(p []byte, offset int64) (n int, err error) {
	if !f.snapshot.hold() {
		return 0, fs.ErrClosed
	}
	defer f.snapshot.Release()
	err = f.snapshot.Read(func() error { n = copy(p, f.data[offset:]); return nil })
	return n, err
}

// IsSegmentName reports whether a file has the name of a segment.
func IsSegmentName(name string) bool { return segmentName.MatchString(name) }

// VerifyFile reads all of the named file, and returns an error unless it is the
// segment that a manifest's entry describes.
func VerifyFile(folder vfs.FS, name string, f File) error {
	return withFile(folder, name, f, (*checked.File).Verify)
}

func withFile(folder vfs.FS, name string, f File, read func(*checked.File)) error {
	segment, err := openSegment(folder, name)
	if err != nil {
		return err
	}
	defer segment.release()
	return guard(folder, []*Segment{segment}, func() error {
		read(segment.file)
		_, err := segment.as(f)
		return err
	})
}

// Install makes a manifest from another copy of an index the commit of a folder.
// The caller holds the folder's lock, and has verified and synced the segments.
// A manifest that readers could not open is refused.
func Install(folder vfs.FS, m *Manifest) error {
	for _, f := range m.Files {
		if err := withFile(folder, f.Name, f, func(*checked.File) {}); err != nil {
			return err
		}
	}
	data, err := m.Encode()
	if err != nil {
		return err
	}
	return installManifest(folder, data)
}
