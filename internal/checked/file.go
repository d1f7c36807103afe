// Package checked writes and reads files whose blocks carry checksums. A block
// is verified once, when it is first read.
//
// A file is its content, a CRC-32C for each 16 KiB of content, and a footer:
// the content's length (8 bytes), the CRC-32C of the checksums and that length
// (4), and 4 zero bytes. Integers are little-endian.
package checked

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

const (
	blockShift = 14
	blockSize  = 1 << blockShift
	footerSize = 16
)

// Sum returns the CRC-32C of b.
func Sum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

// ErrDamaged is wrapped by the error for a file that is not as it was written.
var ErrDamaged = errors.New("the file is damaged")

// Damaged returns an error that names a file and wraps [ErrDamaged].
func Damaged(name, why string) error { return fmt.Errorf("%s: %w: %s", name, ErrDamaged, why) }

// A Span is an offset in a file's content and a length.
type Span [2]int

// A File is a file in memory. Its readers panic on damage, which keeps error
// checks out of the inner loops; callers run under [Guard].
type File struct {
	Name string
	// Sum identifies the whole content.
	Sum      uint32
	content  []byte
	sums     []byte
	verified []atomic.Uint64
}

// Open checks the footer and the checksums of a file's bytes.
func Open(name string, data []byte) (*File, error) {
	if len(data) < footerSize {
		return nil, Damaged(name, "it is too short")
	}
	footer := data[len(data)-footerSize:]
	size, sum := binary.LittleEndian.Uint64(footer), binary.LittleEndian.Uint64(footer[8:])
	blocks := (size + blockSize - 1) >> blockShift
	if size > uint64(len(data)) || size+4*blocks+footerSize != uint64(len(data)) {
		return nil, Damaged(name, "its length is wrong")
	}
	if uint64(Sum(data[size:len(data)-8])) != sum {
		return nil, Damaged(name, "its table of checksums is wrong")
	}
	return &File{
		Name: name, Sum: uint32(sum), content: data[:size], sums: data[size:],
		verified: make([]atomic.Uint64, blocks/64+1),
	}, nil
}

// Len returns the length of the content.
func (f *File) Len() int { return len(f.content) }

// Bytes returns a verified part of the content. The slice has spare capacity,
// so that a whole word can be loaded at its last byte.
func (f *File) Bytes(s Span) []byte {
	start, end := s[0], s[0]+s[1]
	if start < 0 || end < start || end > len(f.content) {
		f.Fail("an offset lies outside it")
	}
	for block := start >> blockShift; block<<blockShift < end; {
		known := f.verified[block>>6].Load()
		if known == ^uint64(0) {
			block = (block | 63) + 1
			continue
		}
		if known>>(block&63)&1 == 0 {
			f.verify(block)
		}
		block++
	}
	return f.content[start:end]
}

// Verify reads every block again, verified before or not.
func (f *File) Verify() {
	for block := 0; block<<blockShift < len(f.content); block++ {
		f.verify(block)
	}
}

func (f *File) verify(block int) {
	start := block << blockShift
	if Sum(f.content[start:min(start+blockSize, len(f.content))]) != binary.LittleEndian.Uint32(f.sums[4*block:]) {
		f.Fail(fmt.Sprintf("the block at byte %d fails its checksum", start))
	}
	f.verified[block>>6].Or(1 << (block & 63))
}

type failure struct{ error }

// Fail unwinds to [Guard] with an error that names the file.
func (f *File) Fail(why string) { panic(failure{Damaged(f.Name, why)}) }

// Guard runs read and turns the damage that it meets into an error. That
// includes a fault from a mapped file that was cut short or cannot be read, and
// content that passes its checksums but breaks a decoder. locate names the file
// that holds a faulting address; for any other address, it names the index.
func Guard(locate func(address uintptr) string, read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		case interface{ Addr() uintptr }:
			err = Damaged(locate(cause.Addr()), "it was cut short or cannot be read")
		case runtime.Error:
			err = fmt.Errorf("%s: cannot read the index: %w", locate(0), cause)
		default:
			panic(cause)
		}
	}()
	return read()
}
