// Package vfs is the seam between an index and its folder, which may be on disk
// or in memory. Tests put a failing or crashing folder in its place.
package vfs

import (
	"errors"
	"io"
)

// ErrLocked is the error from Lock while another writer holds the folder.
var ErrLocked = errors.New("another writer has the index open; close it, or open the index read-only")

// LockName is the file that a writer locks.
const LockName = "zonal.lock"

// An FS is one flat folder. A file's bytes are durable after its Sync, and the
// folder's entries after SyncDir.
type FS interface {
	// Path returns the name by which errors call a file, or the folder for "".
	Path(name string) string
	List() ([]string, error)
	// Create makes an empty file, in place of any of that name.
	Create(name string) (File, error)
	Open(name string) (io.ReadCloser, error)
	Map(name string) (Mapping, error)
	Rename(from, to string) error
	Remove(name string) error
	SyncDir() error
	Lock() (io.Closer, error)
}

// A File is a file being written.
type File interface {
	io.WriteCloser
	Sync() error
}

// A Mapping is a whole file in memory.
type Mapping interface {
	io.Closer
	Bytes() []byte
	// Evict hints that the pages read so far need not stay resident.
	Evict()
}

// ReadFile returns the bytes of a file.
func ReadFile(fs FS, name string) ([]byte, error) {
	r, err := fs.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(r)
	return data, errors.Join(err, r.Close())
}

// WriteFile creates a file, fills it with write and syncs it. If any step
// fails, it removes the file.
func WriteFile(fs FS, name string, write func(io.Writer) error) (err error) {
	f, err := fs.Create(name)
	if err != nil {
		return err
	}
	synced := false
	defer func() { // write may unwind on a damaged input
		if err = errors.Join(err, f.Close()); err != nil || !synced {
			_ = fs.Remove(name) // the next writer to open the folder removes what stays
		}
	}()
	if err = write(f); err == nil {
		err = f.Sync()
		synced = true
	}
	return err
}
