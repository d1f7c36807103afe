// Package dict is a sorted, front-coded dictionary of byte keys with payloads.
//
// Entries come in blocks of 16. An entry is three variable-byte lengths (the
// prefix shared with the key before, the rest of the key, the payload), then
// that rest and the payload. A block's first key is whole. Beside the blocks are
// their packed offsets, and the first 8 bytes of their first keys as integers.
package dict

import (
	"bytes"
	"encoding/binary"

	"github.com/zonalsearch/zonal/internal/checked"
	"github.com/zonalsearch/zonal/internal/packed"
	"github.com/zonalsearch/zonal/internal/window"
)

const blockKeys = 16

// A Layout says where a dictionary's parts lie in a file.
type Layout struct {
	Len     int          `json:"len"`
	Blocks  checked.Span `json:"blocks"`
	Offsets checked.Span `json:"offsets"`
	Heads   checked.Span `json:"heads"`
}

// Size returns the bytes that the dictionary takes.
func (l Layout) Size() int { return l.Blocks[1] + l.Offsets[1] + l.Heads[1] }

// A Builder takes keys in ascending order.
type Builder struct {
	blocks  []byte
	offsets []int
	heads   []uint64
	last    []byte
	len     int
}

// Len returns the number of keys so far.
func (b *Builder) Len() int { return b.len }

// Add adds a key that is greater than all before it.
func (b *Builder) Add(key, payload []byte) {
	shared := 0
	if b.len%blockKeys == 0 {
		b.offsets, b.heads = append(b.offsets, len(b.blocks)), append(b.heads, head(key))
	} else {
		shared = SharedPrefix(key, b.last)
	}
	for _, n := range [...]int{shared, len(key) - shared, len(payload)} {
		b.blocks = packed.AppendInt(b.blocks, n)
	}
	b.blocks = append(append(b.blocks, key[shared:]...), payload...)
	b.last = append(b.last[:0], key...)
	b.len++
}

// Finish writes the dictionary and empties the builder.
func (b *Builder) Finish(w *checked.Writer) Layout {
	l := Layout{b.len, w.Add(b.blocks), w.Add(packed.Append(nil, append(b.offsets, len(b.blocks)))), w.Add(packed.Raw(b.heads))}
	b.blocks, b.offsets, b.heads, b.len = b.blocks[:0], b.offsets[:0], b.heads[:0], 0
	return l
}

// SharedPrefix returns the length of the prefix that a and b share.
func SharedPrefix[A, B ~string | ~[]byte](a A, b B) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func head(key []byte) uint64 {
	var first [8]byte
	copy(first[:], key)
	return binary.BigEndian.Uint64(first[:])
}

// A Dict reads a dictionary.
type Dict struct {
	file    *checked.File
	start   int
	len     int
	offsets packed.Ints
	heads   []uint64
}

// Open returns the dictionary at a layout.
func Open(file *checked.File, l Layout) Dict {
	return Dict{file, l.Blocks[0], l.Len, packed.Open(file.Bytes(l.Offsets)), packed.View[uint64](file.Bytes(l.Heads))}
}

// Len returns the number of keys.
func (d *Dict) Len() int { return d.len }

func (d *Dict) block(i int) packed.Reader {
	start := d.offsets.At(i)
	return d.file.Bytes(checked.Span{d.start + start, d.offsets.At(i+1) - start})
}

// blockFor returns the last block from low on whose first key is at most key,
// or low if there is none.
func (d *Dict) blockFor(key []byte, low, high int) int {
	want := head(key)
	for high-low > 1 {
		middle := (low + high) >> 1
		if h := d.heads[middle]; h < want || (h == want && bytes.Compare(d.firstKey(middle), key) <= 0) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func (d *Dict) firstKey(block int) []byte {
	r := d.block(block)
	_, size, _ := r.Int(), r.Int(), r.Int()
	return r[:size]
}

// A Cursor walks a dictionary. Key and Payload last until it moves.
type Cursor struct {
	Key, Payload []byte
	// Ordinal is the key's place in the dictionary, or its length at the end.
	Ordinal int
	dict    *Dict
	rest    packed.Reader
}

// Reset puts the cursor before the first key of d.
func (c *Cursor) Reset(d *Dict) { *c = Cursor{Key: c.Key[:0], Ordinal: -1, dict: d} }

// Next moves to the next key and reports whether there is one.
func (c *Cursor) Next() bool {
	if c.Ordinal+1 >= c.dict.len {
		c.Ordinal = c.dict.len
		return false
	}
	if c.Ordinal++; c.Ordinal%blockKeys == 0 {
		c.rest = c.dict.block(c.Ordinal / blockKeys)
	}
	r := c.rest
	shared, size, payload := int(r[0]), int(r[1]), int(r[2])
	if shared|size|payload < 0x80 {
		r = r[3:]
	} else {
		shared, size, payload = r.Int(), r.Int(), r.Int()
	}
	if size <= 16 && shared+16 <= cap(c.Key) && cap(r) >= 16 { // one vector move, with no call
		*(*[16]byte)(c.Key[shared : shared+16]) = [16]byte(r[:16])
		c.Key = c.Key[:shared+size]
	} else {
		c.Key = append(c.Key[:shared], r[:size]...)
	}
	c.Payload, c.rest = r[size:size+payload], r[size+payload:]
	return true
}

// Prefetch starts to fetch the block that holds an ordinal.
func (d *Dict) Prefetch(ordinal int) { window.Prefetch(d.block(ordinal / blockKeys)) }

// Seek moves to the first key that is at least key, and reports whether there
// is one. It is quickest for a key a little ahead of the cursor.
func (c *Cursor) Seek(key []byte) bool {
	d := c.dict
	low, high := 0, len(d.heads)
	ahead := c.Ordinal >= 0 && c.Ordinal < d.len && bytes.Compare(c.Key, key) < 0
	if ahead {
		low = c.Ordinal / blockKeys
		want := head(key)
		for step := 1; low+step < high; step *= 4 {
			if d.heads[low+step] > want {
				high = low + step
			}
		}
	}
	if block := d.blockFor(key, low, high); !ahead || block != low {
		c.Ordinal = block*blockKeys - 1
	}
	for c.Next() {
		if bytes.Compare(c.Key, key) >= 0 {
			return true
		}
	}
	return false
}

// Find moves as Seek does, and reports whether the dictionary holds key.
func (c *Cursor) Find(key []byte) bool { return c.Seek(key) && bytes.Equal(c.Key, key) }

// At moves to the key with an ordinal, and returns it.
func (c *Cursor) At(ordinal int) []byte {
	if c.Ordinal < 0 || c.Ordinal > ordinal || c.Ordinal/blockKeys != ordinal/blockKeys {
		c.Ordinal = ordinal/blockKeys*blockKeys - 1
	}
	for c.Ordinal < ordinal && c.Next() {
	}
	return c.Key
}
