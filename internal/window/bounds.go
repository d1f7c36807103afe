package window

// Levels holds four bits for each record of a window. Each 32 bytes cover 64
// records: the first 32 in the low halves, the rest in the high halves.
type Levels [Size / 2]byte

// Set sets the level of a record whose level is 0.
func (l *Levels) Set(doc uint32, level uint8) {
	l[doc&Mask>>6<<5|doc&31] |= level << (doc >> 3 & 4)
}

// At returns the level of a record.
func (l *Levels) At(doc uint32) uint8 { return l[doc&Mask>>6<<5|doc&31] >> (doc >> 3 & 4) & 15 }

// A Table maps a level to what it adds to a bound.
type Table [16]uint8

// Bounds holds a sum for each record of a window. Sums stop at 255.
type Bounds [Size]uint8

// Add adds to the sum of one record.
func (b *Bounds) Add(doc uint32, amount uint8) {
	sum := uint32(b[doc&Mask]) + uint32(amount)
	b[doc&Mask] = uint8(sum | -(sum >> 8))
}

// AddEntries adds the table's value for each entry: a record shifted left by
// four bits, above its level.
func (b *Bounds) AddEntries(entries []uint16, table *Table) { addEntries(b, entries, table) }

// AddLevels adds the table's value for the level of every record.
func (b *Bounds) AddLevels(levels *Levels, table *Table) { addLevels(b, levels, table) }

// Drain adds the table's value for the high four bits of each sum of from,
// rounded up, and clears from.
func (b *Bounds) Drain(from *Bounds, table *Table) { drain(b, from, table) }

// Take adds the sums of from, and clears from.
func (b *Bounds) Take(from *Bounds) { take(b, from) }

// AtLeast keeps in mask the records whose sums reach least, and reports whether any does.
func (b *Bounds) AtLeast(least uint8, mask *Bits) bool { return atLeast(b, least, mask) }

// Keep is AtLeast for a mask whose records docs lists. It returns those that are left.
func (b *Bounds) Keep(least uint8, docs []uint16, mask *Bits) []uint16 {
	n := 0
	for _, doc := range docs {
		drop := (uint64(b[doc&Mask]) - uint64(least)) >> 63
		mask[doc&Mask>>6] &^= drop << (doc & 63)
		docs[n] = doc
		n += int(1 - drop)
	}
	return docs[:n]
}

// Max returns the greatest sum.
func (b *Bounds) Max() uint8 { return maximum(b) }
