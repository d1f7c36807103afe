// Package faultfs is a folder for tests. It can fail any operation, run out of
// room, and show what a power cut would leave at any moment.
package faultfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/zonalsearch/zonal/internal/vfs"
)

// ErrFull is the error from a write that would take the folder past its room.
var ErrFull = errors.New("no space left on device")

// An Op is an operation that is about to happen.
type Op struct {
	Kind, Name string
	folder     *FS
}

// Crash returns what a power cut just before the operation could leave.
func (op Op) Crash(random *rand.Rand) *FS { return op.folder.crash(random) }

// An FS is a [vfs.FS]. The zero value is empty, and never fails.
type FS struct {
	mu      sync.Mutex
	before  func(Op) error
	room    int
	entries map[string]*inode
	// The entries as of the last SyncDir, and the changes since.
	durable  map[string]*inode
	unsynced []entryChange
	handles  int
	locked   bool
}

type inode struct {
	data   []byte
	synced int
}

// An entryChange removes one name and adds another, atomically. Either may be empty.
type entryChange struct {
	removed, added string
	file           *inode
}

func (c entryChange) applyTo(entries map[string]*inode) map[string]*inode {
	if entries == nil {
		entries = map[string]*inode{}
	}
	if delete(entries, c.removed); c.added != "" {
		entries[c.added] = c.file
	}
	return entries
}

// Before sets a function to call before each operation, one at a time. An error
// from it fails the operation; a write then gets half done.
func (f *FS) Before(hook func(Op) error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.before = hook
}

// SetRoom limits the bytes in the folder. Zero lifts the limit.
func (f *FS) SetRoom(size int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.room = size
}

// Handles counts the files, mappings and locks that are open.
func (f *FS) Handles() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.handles
}

// Crash returns what a power cut could leave now: all that was synced, and a
// random part of the other bytes and of the other changes to entries.
func (f *FS) Crash(random *rand.Rand) *FS {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.crash(random)
}

func (f *FS) crash(random *rand.Rand) *FS {
	entries := maps.Clone(f.durable)
	for _, change := range f.unsynced {
		if random.IntN(2) == 0 {
			entries = change.applyTo(entries)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		file := entries[name]
		data := bytes.Clone(file.data[:file.synced+random.IntN(len(file.data)-file.synced+1)])
		for sector := range slices.Chunk(data[file.synced:], 512) {
			if random.IntN(2) == 0 {
				clear(sector)
			}
		}
		entries[name] = &inode{data, len(data)}
	}
	return &FS{entries: entries, durable: maps.Clone(entries)}
}

// do runs an operation under the lock, unless the hook fails it.
func (f *FS) do(kind, name string, operation func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	var err error
	if f.before != nil {
		err = f.before(Op{kind, name, f})
	}
	if err == nil {
		err = operation()
	}
	if err != nil {
		return &fs.PathError{Op: kind, Path: f.Path(name), Err: err}
	}
	return nil
}

func (f *FS) doTo(kind, name string, operation func(*inode)) error {
	return f.do(kind, name, func() error {
		if f.entries[name] == nil {
			return fs.ErrNotExist
		}
		operation(f.entries[name])
		return nil
	})
}

func (f *FS) change(c entryChange) {
	f.entries, f.unsynced = c.applyTo(f.entries), append(f.unsynced, c)
}

func (f *FS) Path(name string) string { return "faulty/" + name }

func (f *FS) List() (names []string, err error) {
	err = f.do("list", "", func() error {
		names = slices.Sorted(maps.Keys(f.entries))
		return nil
	})
	return names, err
}

func (f *FS) Rename(from, to string) error {
	return f.doTo("rename", from, func(file *inode) { f.change(entryChange{from, to, file}) })
}

func (f *FS) Remove(name string) error {
	return f.doTo("remove", name, func(*inode) { f.change(entryChange{removed: name}) })
}

func (f *FS) SyncDir() error {
	return f.do("syncdir", "", func() error {
		f.durable, f.unsynced = maps.Clone(f.entries), nil
		return nil
	})
}

func (f *FS) Lock() (lock io.Closer, err error) {
	err = f.do("lock", vfs.LockName, func() error {
		if f.locked {
			return vfs.ErrLocked
		}
		f.locked, lock = true, f.newHandle(func() { f.locked = false })
		return nil
	})
	return lock, err
}

func (f *FS) Create(name string) (file vfs.File, err error) {
	err = f.do("create", name, func() error {
		w := &writer{f.newHandle(func() {}), name, new(inode)}
		file = w
		f.change(entryChange{added: name, file: w.file})
		return nil
	})
	return file, err
}

func (f *FS) Open(name string) (r io.ReadCloser, err error) {
	err = f.doTo("open", name, func(file *inode) { r = &reader{f.newHandle(func() {}), name, bytes.NewReader(file.data)} })
	return r, err
}

func (f *FS) Map(name string) (m vfs.Mapping, err error) {
	err = f.doTo("map", name, func(file *inode) {
		data := bytes.Clone(file.data)
		m = mapping{f.newHandle(func() { clear(data) }), data} // so that a use after Close shows
	})
	return m, err
}
