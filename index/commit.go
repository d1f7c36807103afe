package index

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zonalsearch/zonal/internal/vfs"
	"github.com/zonalsearch/zonal/zones"
)

// commit makes segments, whose files are synced, the durable state of the
// index. On failure the last commit stands. The caller holds the turn.
func (s *Store) commit(schema *zones.Schema, segments []*Segment) error {
	old, next := s.current.Load(), newSnapshot(s.fs, schema, segments)
	next.index = old.index
	err := s.writeManifest(next)
	_, inDoubt := errors.AsType[unsyncedManifest](err)
	if inDoubt {
		restored := newSnapshot(s.fs, old.Schema, old.Segments)
		restored.index = old.index
		inDoubt = s.writeManifest(restored) != nil
		restored.Release()
	}
	if err == nil || inDoubt { // in doubt, a crash may bring back either commit
		for _, segment := range next.Segments {
			segment.disposable.Store(false)
		}
	}
	if s.inDoubt = inDoubt || (s.inDoubt && err != nil); inDoubt {
		err = fmt.Errorf("%w; undoing the commit failed too, so unless a later one succeeds, the index may hold all of it when it is next opened", err)
	}
	if err != nil {
		next.Release()
		return err
	}
	for _, segment := range old.Segments {
		if !slices.ContainsFunc(segments, func(kept *Segment) bool { return kept.segmentFile == segment.segmentFile }) {
			segment.disposable.Store(true)
		}
	}
	s.current.Store(next)
	old.Release()
	s.merges.wake()
	return nil
}

// An unsyncedManifest may have replaced the old one, but is not known to be durable.
type unsyncedManifest struct{ error }

func (e unsyncedManifest) Unwrap() error { return e.error }

// writeManifest gives an unpublished snapshot the next generation, and installs its manifest.
func (s *Store) writeManifest(snapshot *Snapshot) error {
	s.generation++
	snapshot.Generation = s.generation
	data, err := snapshot.Manifest().Encode()
	if err != nil {
		return err
	}
	return installManifest(s.fs, data)
}

// installManifest atomically replaces the manifest of a folder whose segment files are synced.
func installManifest(fs vfs.FS, data []byte) error {
	err := vfs.WriteFile(fs, nextManifestName, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err == nil {
		err = fs.SyncDir() // the segments' entries must not be lost once the manifest is kept
	}
	if err != nil {
		return err
	}
	if err = fs.Rename(nextManifestName, ManifestName); err == nil {
		err = fs.SyncDir()
	}
	if err != nil {
		return unsyncedManifest{err}
	}
	return nil
}
