package faultfs

import (
	"bytes"
	"errors"
	"io/fs"
)

type handle struct {
	folder  *FS
	onClose func()
}

func (f *FS) newHandle(onClose func()) *handle {
	f.handles++
	return &handle{f, onClose}
}

func (h *handle) Close() error {
	h.folder.mu.Lock()
	defer h.folder.mu.Unlock()
	h.folder.handles-- // closing twice shows as a count below zero
	if h.onClose == nil {
		return fs.ErrClosed
	}
	h.onClose()
	h.onClose = nil
	return nil
}

type writer struct {
	*handle
	name string
	file *inode
}

func (w *writer) Write(b []byte) (n int, err error) {
	f := w.folder
	add := func(part []byte) error {
		n = len(part)
		if f.room > 0 {
			free := f.room
			for _, file := range f.entries {
				free -= len(file.data)
			}
			n = min(n, max(free, 0))
		}
		if w.file.data = append(w.file.data, part[:n]...); n < len(part) {
			return ErrFull
		}
		return nil
	}
	err = f.do("write", w.name, func() error { return add(b) })
	if err != nil && !errors.Is(err, ErrFull) {
		f.mu.Lock()
		defer f.mu.Unlock()
		_ = add(b[:len(b)/2]) // the write has already failed
	}
	return n, err
}

func (w *writer) Sync() error {
	return w.folder.do("sync", w.name, func() error {
		w.file.synced = len(w.file.data)
		return nil
	})
}

func (w *writer) Close() error {
	return errors.Join(w.folder.do("close", w.name, func() error { return nil }), w.handle.Close())
}

type reader struct {
	*handle
	name string
	rest *bytes.Reader
}

func (r *reader) Read(b []byte) (int, error) {
	if err := r.folder.do("read", r.name, func() error { return nil }); err != nil {
		return 0, err
	}
	return r.rest.Read(b)
}

type mapping struct {
	*handle
	data []byte
}

func (m mapping) Bytes() []byte { return m.data }
func (mapping) Evict()          {}
