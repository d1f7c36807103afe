// Package window holds the arithmetic on one aligned window of record numbers:
// bitsets, and one-byte score bounds summed with vector kernels.
package window

import (
	"iter"
	"math/bits"
	"unsafe"
)

// Size is the number of records in a window.
const (
	Shift = 12
	Size  = 1 << Shift
	Mask  = Size - 1
)

// Count returns the number of windows that n records fill.
func Count(n int) int { return (n + Mask) >> Shift }

// Bits is a set of the records of one window.
type Bits [Size / 64]uint64

// Add adds a record. Like Has, it reads only the bits of doc within a window.
func (b *Bits) Add(doc uint32) { b[doc&Mask>>6] |= 1 << (doc & 63) }

// Remove takes a record out.
func (b *Bits) Remove(doc uint32) { b[doc&Mask>>6] &^= 1 << (doc & 63) }

// Has reports whether the set holds a record.
func (b *Bits) Has(doc uint32) bool { return b[doc&Mask>>6]>>(doc&63)&1 != 0 }

// Ones returns a byte of ones if the set holds a record, and otherwise 0.
func (b *Bits) Ones(doc uint32) uint8 { return -uint8(b[doc&Mask>>6] >> (doc & 63) & 1) }

// Fill makes the set hold the first n records.
func (b *Bits) Fill(n int) {
	if n >= Size {
		*b = full
		return
	}
	*b = Bits{}
	copy(b[:n/64], full[:])
	b[n/64] = 1<<(n&63) - 1
}

var full = func() (b Bits) {
	for i := range b {
		b[i] = ^uint64(0)
	}
	return b
}()

// And keeps what other holds, and reports whether anything is left.
func (b *Bits) And(other *Bits) bool { return and(b, other) }

// AndNot removes what other holds, and reports whether anything is left.
func (b *Bits) AndNot(other *Bits) bool { return andNot(b, other) }

// Or adds what other holds.
func (b *Bits) Or(other *Bits) { or(b, other) }

// Count returns the number of records.
func (b *Bits) Count() int { return count(b, len(b)) }

// Rank returns the number of records below doc.
func (b *Bits) Rank(doc uint32) int {
	word := doc & Mask >> 6
	return count(b, int(word)) + bits.OnesCount64(b[word]&(1<<(doc&63)-1))
}

// Docs is room for the records of a window as a list.
type Docs [Size + 8]uint16

// List writes the records to room, in order.
func (b *Bits) List(room *Docs) []uint16 {
	words := occupied(b)
	if bits.OnesCount64(words) < 32 {
		return b.list(room, words, Size)
	}
	// With many records, writing eight for each byte beats a branch for each.
	n := 0
	for ; words != 0; words &= words - 1 {
		i := bits.TrailingZeros64(words) & 63
		word, base := b[i], uint64(i<<6)*fourTimes
		for range 8 {
			places, to := &placesInByte[uint8(word)], (*[2]uint64)(unsafe.Pointer(&room[n]))
			to[0], to[1] = places[0]+base, places[1]+base
			n, word, base = n+int(onesInByte[uint8(word)]), word>>8, base+8*fourTimes
		}
	}
	return room[:n]
}

// Multiplying by fourTimes repeats a uint16 through a word.
const fourTimes = 0x0001_0001_0001_0001

var placesInByte, onesInByte = func() (places [256][2]uint64, ones [256]uint8) {
	for b := range places {
		for rest := uint8(b); rest != 0; rest &= rest - 1 {
			places[b][ones[b]/4] |= uint64(bits.TrailingZeros8(rest)) << (ones[b] % 4 * 16)
			ones[b]++
		}
	}
	return places, ones
}()

func (b *Bits) list(room *Docs, words uint64, limit int) []uint16 {
	n := 0
	for ; words != 0; words &= words - 1 {
		i := bits.TrailingZeros64(words)
		for word := b[i&63]; word != 0; word &= word - 1 {
			room[n&Mask] = uint16(i<<6 + bits.TrailingZeros64(word))
			n++
		}
		if n > limit {
			return nil
		}
	}
	return room[:n]
}

// Few is [Bits.List] for a set that has at most limit records, and otherwise nil.
func (b *Bits) Few(room *Docs, limit int) []uint16 {
	words := occupied(b)
	if bits.OnesCount64(words) > limit {
		return nil
	}
	return b.list(room, words, limit)
}

// All yields the records in order. The caller may remove those it is given.
func (b *Bits) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for words := occupied(b); words != 0; words &= words - 1 {
			i := bits.TrailingZeros64(words)
			for word := b[i&63]; word != 0; word &= word - 1 {
				if !yield(uint32(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Any reports whether the set holds a record.
func (b *Bits) Any() bool { return occupied(b) != 0 }

// A Set is a set of the records of a segment.
type Set []Bits

// NewSet returns an empty set with room for n records.
func NewSet(n int) Set { return make(Set, Count(n)) }

// Add adds a record.
func (s Set) Add(doc uint32) { s[doc>>Shift].Add(doc) }

// Has reports whether the set holds a record. A nil set holds none.
func (s Set) Has(doc uint32) bool { return s != nil && s[doc>>Shift].Has(doc) }

// Count returns the number of records.
func (s Set) Count() int {
	n := 0
	for i := range s {
		n += s[i].Count()
	}
	return n
}

// All yields the records in order.
func (s Set) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for w := range s {
			for doc := range s[w].All() {
				if !yield(uint32(w)<<Shift | doc) {
					return
				}
			}
		}
	}
}

// AddEntries adds the record of each entry; see [Bounds.AddEntries].
func (b *Bits) AddEntries(entries []uint16) {
	for _, entry := range entries {
		b[entry>>10] |= 1 << (entry >> 4 & 63)
	}
}

// Search returns the place of a record among sorted entries, of which there is at least one.
func Search(entries []uint16, doc uint32) (int, bool) {
	last := int(doc&Mask<<4 | 15)
	i := 0
	for n := len(entries); n > 1; {
		half := n >> 1
		i += half &^ ((last - int(entries[i+half])) >> 63) // no branch to mispredict
		n -= half
	}
	return i, int(entries[i]|15) == last
}
