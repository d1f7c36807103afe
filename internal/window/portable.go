package window

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Each function here is the portable twin of a kernel.

func andPortable(b, other *Bits) bool {
	var left uint64
	for i := range b {
		b[i] &= other[i]
		left |= b[i]
	}
	return left != 0
}

func andNotPortable(b, other *Bits) bool {
	var left uint64
	for i := range b {
		b[i] &^= other[i]
		left |= b[i]
	}
	return left != 0
}

func orPortable(b, other *Bits) {
	for i := range b {
		b[i] |= other[i]
	}
}

func countPortable(b *Bits, words int) int {
	n := 0
	for _, word := range b[:words] {
		n += bits.OnesCount64(word)
	}
	return n
}

func occupiedPortable(b *Bits) uint64 {
	var words uint64
	for i, word := range b {
		words |= (word | -word) >> 63 << i
	}
	return words
}

func addEntriesPortable(b *Bounds, entries []uint16, table *Table) {
	for _, entry := range entries {
		b.Add(uint32(entry>>4), table[entry&15])
	}
}

// The rest work on eight sums at a time, as the bytes of a word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
)

func (b *Bounds) word(i int) uint64 { return binary.LittleEndian.Uint64(b[i&(Size-8):]) }

func (b *Bounds) addWord(i int, amounts uint64) {
	sums := b.word(i)
	low := sums&^highBits + amounts&^highBits
	carries := (sums&amounts | (sums|amounts)&low) & highBits
	binary.LittleEndian.PutUint64(b[i&(Size-8):], low^(sums^amounts)&highBits|carries>>7*0xff)
}

// lookUp maps the low four bits of each byte.
func (t *Table) lookUp(w uint64) uint64 {
	return uint64(t[w&15]) | uint64(t[w>>8&15])<<8 | uint64(t[w>>16&15])<<16 | uint64(t[w>>24&15])<<24 |
		uint64(t[w>>32&15])<<32 | uint64(t[w>>40&15])<<40 | uint64(t[w>>48&15])<<48 | uint64(t[w>>56&15])<<56
}

// reaches sets the high bit of each byte of x that is at least that of y.
func reaches(x, y uint64) uint64 {
	return (x&^y | ^(x^y)&((x|highBits)-y&^highBits)) & highBits
}

func addLevelsPortable(b *Bounds, levels *Levels, table *Table) {
	for i := 0; i < len(levels); i += 8 {
		word, doc := binary.LittleEndian.Uint64(levels[i:]), i&^31<<1|i&31
		b.addWord(doc, table.lookUp(word))
		b.addWord(doc+32, table.lookUp(word>>4))
	}
}

func drainPortable(b, from *Bounds, table *Table) {
	for i := 0; i < Size; i += 8 {
		from.addWord(i, 15*lowBits)
		b.addWord(i, table.lookUp(from.word(i)>>4))
	}
	*from = Bounds{}
}

func takePortable(b, from *Bounds) {
	for i := 0; i < Size; i += 8 {
		b.addWord(i, from.word(i))
	}
	*from = Bounds{}
}

func atLeastPortable(b *Bounds, least uint8, mask *Bits) bool {
	const gather = 0x0002040810204081 // moves the bytes' high bits to the top byte
	var left uint64
	for i, word := range mask {
		var reached uint64
		for j := 0; j < 64 && word != 0; j += 8 {
			reached |= reaches(b.word(i<<6+j), uint64(least)*lowBits) * gather >> 56 << j
		}
		mask[i] = word & reached
		left |= mask[i]
	}
	return left != 0
}

func maximumPortable(b *Bounds) uint8 {
	var most uint64
	for i := 0; i < Size; i += 8 {
		word := b.word(i)
		most ^= (most ^ word) & (reaches(word, most) >> 7 * 0xff)
	}
	return slices.Max(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), most))
}
