//go:build unix

package vfs

import "golang.org/x/sys/unix"

func evict(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_DONTNEED) } // only a hint
