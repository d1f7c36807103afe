package index

import (
	"context"
	"fmt"

	"github.com/zonalsearch/zonal/internal/checked"
	"github.com/zonalsearch/zonal/internal/dict"
)

// Check opens the latest commit anew, and verifies every checksum and the
// structure of every file. Its error names the first damaged file.
func (s *Store) Check(ctx context.Context) error {
	if s.current.Load() == nil {
		return ErrClosed
	}
	fresh, err := openFolder(s.fs, Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = fresh.Close() }() // a reader has nothing to lose
	snapshot := fresh.current.Load()
	for i, segment := range snapshot.Segments {
		if err := segment.verify(ctx); err != nil {
			return err
		}
		err := guard(s.fs, snapshot.Segments, func() error {
			if err := segment.checkStructure(ctx); err != nil {
				return err
			}
			return s.checkUnique(ctx, segment, snapshot.Segments[:i])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// verify reads the whole file against its checksums, whatever was verified before.
func (s *Segment) verify(ctx context.Context) error {
	const stretch = 4 << 20
	return guard(s.fs, []*Segment{s}, func() error {
		file, err := checked.Open(s.file.Name, s.mapping.Bytes())
		for at := 0; err == nil && at < file.Len(); at += stretch {
			file.Bytes(checked.Span{at, min(stretch, file.Len()-at)})
			err = ctx.Err()
		}
		return err
	})
}

// checkUnique makes sure that each live record of a segment is the one that its
// id leads to, and that no other segment has it too.
func (s *Store) checkUnique(ctx context.Context, segment *Segment, others []*Segment) error {
	ids := segment.IDs()
	var walk, cursor dict.Cursor
	for walk.Reset(&ids.Values); walk.Next(); {
		for at := ids.Start(walk.Ordinal); at < ids.Start(walk.Ordinal+1); at++ {
			doc := ids.Doc(at)
			if segment.Deleted.Has(doc) {
				continue
			}
			if found, ok := segment.Find(walk.Key, &cursor); !ok || found != doc {
				return checked.Damaged(segment.file.Name, fmt.Sprintf("the id %q does not lead to its record", walk.Key))
			}
			if _, _, twice := findIn(others, walk.Key, &cursor); twice {
				return checked.Damaged(s.fs.Path(ManifestName), fmt.Sprintf("two records have the id %q", walk.Key))
			}
		}
		if walk.Ordinal%checkStride == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
