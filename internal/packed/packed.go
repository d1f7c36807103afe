// Package packed stores integers in a fixed number of bits each, lowest bit
// first, and reads variable-byte integers.
package packed

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zonalsearch/zonal/internal/window"
)

// A Writer appends bit fields to Bytes.
type Writer struct {
	Bytes []byte
	word  uint64
	used  uint
}

// Put appends a value that fits in width bits, at most 56.
func (w *Writer) Put(value uint64, width uint) {
	w.word |= value << (w.used & 63)
	if w.used += width; w.used >= 64 {
		w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, w.word)
		w.used -= 64
		w.word = value >> ((width - w.used) & 63)
	}
}

// Flush pads the last byte with zeros and returns Bytes.
func (w *Writer) Flush() []byte {
	end := len(w.Bytes) + int(w.used+7)/8
	w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, w.word)[:end]
	w.word, w.used = 0, 0
	return w.Bytes
}

// Append appends a byte that holds the width of the greatest value, and then
// every value in that width.
func Append[T uint16 | uint32 | int](dst []byte, values []T) []byte {
	var all T
	for _, v := range values {
		all |= v
	}
	width := uint(bits.Len64(uint64(all)))
	w := Writer{Bytes: append(dst, byte(width))}
	for _, v := range values {
		w.Put(uint64(v), width)
	}
	return w.Flush()
}

// Ints reads integers of one width. The zero value holds only zeros.
type Ints struct {
	data  []byte
	width uint
	mask  uint64
}

// Open reads what [Append] wrote. Like [New], it needs 8 bytes of spare capacity.
func Open(b []byte) Ints {
	if len(b) == 0 {
		return Ints{}
	}
	return New(b[1:], uint(b[0]))
}

// New reads the fields that a [Writer] put in b.
func New(b []byte, width uint) Ints { return Ints{b[:len(b)+8], width, 1<<width - 1} }

// Absent reports whether p is the zero value.
func (p *Ints) Absent() bool { return p.data == nil }

// At returns the integer at an index.
func (p *Ints) At(i int) int {
	if p.width == 0 {
		return 0
	}
	bit := uint(i) * p.width
	return int(binary.LittleEndian.Uint64(p.data[bit>>3:]) >> (bit & 7) & p.mask)
}

// Prefetch starts to fetch the integer at an index.
func (p *Ints) Prefetch(i int) { window.Prefetch(p.data[uint(i)*p.width>>3:][:1]) }

// Tally adds one to counts[p.At(base+i)] for each i of indexes.
func (p *Ints) Tally(counts []uint32, base int, indexes []uint16) {
	data, width, mask := p.data, p.width, p.mask
	for _, i := range indexes {
		bit := uint(base+int(i)) * width
		counts[binary.LittleEndian.Uint64(data[bit>>3:bit>>3+8:bit>>3+8])>>(bit&7)&mask]++
	}
}

// Search returns the index of the first of n ascending integers that is at least v.
func (p *Ints) Search(n, v int) int {
	low := 0
	for low < n {
		if middle := (low + n) >> 1; p.At(middle) < v {
			low = middle + 1
		} else {
			n = middle
		}
	}
	return low
}

// A Reader takes values off the front of a slice. It panics at the slice's end.
type Reader []byte

// Int reads a variable-byte integer.
func (r *Reader) Int() (v int) {
	b := (*r)[:min(len(*r), 9)] // more bytes would not fit in an int
	for i, shift := 0, uint(0); ; i, shift = i+1, shift+7 {
		if v |= int(b[i]&0x7f) << (shift & 63); b[i] < 0x80 {
			*r = (*r)[i+1:]
			return v
		}
	}
}

// Bytes reads n bytes.
func (r *Reader) Bytes(n int) []byte {
	b := *r
	*r = b[n:]
	return b[:n]
}

// AppendInt appends a variable-byte integer.
func AppendInt(dst []byte, v int) []byte { return binary.AppendUvarint(dst, uint64(v)) }

// View returns b as a slice of T, without copying. Every supported processor
// is little-endian and loads from any alignment.
func View[T any](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(*new(T))))
}

// Raw is the inverse of [View].
func Raw[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}
