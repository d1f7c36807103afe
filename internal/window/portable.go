package window

import "math/bits"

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

func addLevelsPortable(b *Bounds, levels *Levels, table *Table) {
	for doc := range uint32(Size) {
		b.Add(doc, table[levels.At(doc)])
	}
}

func drainPortable(b, from *Bounds, table *Table) {
	for doc, sum := range from {
		b.Add(uint32(doc), table[min(int(sum)+15, 255)>>4])
	}
	*from = Bounds{}
}

func takePortable(b, from *Bounds) {
	for doc, sum := range from {
		b.Add(uint32(doc), sum)
	}
	*from = Bounds{}
}

func atLeastPortable(b *Bounds, least uint8, mask *Bits) bool {
	for doc := range mask.All() {
		if b[doc] < least {
			mask.Remove(doc)
		}
	}
	return mask.Any()
}

func maximumPortable(b *Bounds) uint8 {
	var most uint8
	for _, sum := range b {
		most = max(most, sum)
	}
	return most
}
