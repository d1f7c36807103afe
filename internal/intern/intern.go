// Package intern is a hash table for the words of a text. A word of up to 15
// bytes is its own key, so a look-up touches one cache line where a map of
// strings touches three; in a load, that is the largest single cost.
package intern

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// A Key is a short word padded with zeros, with its length in the last byte. It
// is zero for a longer or empty word.
type Key struct{ low, high uint64 }

const longest = 15

// KeyOf returns the key of a word.
func KeyOf(word []byte) Key {
	if len(word) > longest {
		return Key{}
	}
	var padded [16]byte
	copy(padded[:], word)
	return Key{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:]) | uint64(len(word))<<56}
}

// FirstRun returns the number of bytes before the first space or control
// character of a text, and the key of those bytes.
func FirstRun(text []byte) (key Key, size int) {
	if len(text) > longest {
		low, high := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:])
		if size = firstSpace(low); size < 8 {
			return Key{low & (1<<(8*size&63) - 1), uint64(size) << 56}, size
		}
		if size = firstSpace(high); size < 8 {
			return Key{low, high&(1<<(8*size&63)-1) | uint64(8+size)<<56}, 8 + size
		}
	}
	for size < len(text) && text[size] > ' ' {
		size++
	}
	return KeyOf(text[:size]), size
}

// firstSpace returns the place of the first of eight bytes that is at most ' ', or 8.
func firstSpace(word uint64) int {
	const ones = 0x0101010101010101
	return bits.TrailingZeros64((word-(' '+1)*ones)&^word&(0x80*ones)) >> 3
}

// A Table maps words to values. The zero value is empty.
type Table[V any] struct {
	slots []slot[V]
	used  int
	long  map[string]*V
}

type slot[V any] struct {
	key   Key
	value V
}

// The seeds keep a crafted text from filling one chain.
var seedLow, seedHigh = rand.Uint64(), rand.Uint64()

// Len returns the number of words.
func (t *Table[V]) Len() int { return t.used + len(t.long) }

// Clear empties the table and keeps its memory.
func (t *Table[V]) Clear() {
	clear(t.slots)
	t.used, t.long = 0, nil
}

// Entry returns the value of a word, given with its key, and whether it is new.
// The pointer lasts until the next call.
func (t *Table[V]) Entry(key Key, word []byte) (value *V, isNew bool) {
	if key.high == 0 {
		return t.longEntry(word)
	}
	if 4*t.used >= 3*len(t.slots) {
		t.grow()
	}
	high, low := bits.Mul64(key.low^seedLow, key.high^seedHigh)
	high, low = bits.Mul64(high^low, seedLow|1)
	for i := high ^ low; ; i++ {
		s := &t.slots[i&uint64(len(t.slots)-1)]
		if s.key == key {
			return &s.value, false
		}
		if s.key.high == 0 {
			s.key = key
			t.used++
			return &s.value, true
		}
	}
}

func (t *Table[V]) longEntry(word []byte) (*V, bool) {
	if value := t.long[string(word)]; value != nil {
		return value, false
	}
	if t.long == nil {
		t.long = map[string]*V{}
	}
	value := new(V)
	t.long[string(word)] = value
	return value, true
}

func (t *Table[V]) grow() {
	old := t.slots
	t.slots, t.used = make([]slot[V], max(2*len(old), 128)), 0
	for _, s := range old {
		if s.key.high != 0 {
			value, _ := t.Entry(s.key, nil)
			*value = s.value
		}
	}
}
