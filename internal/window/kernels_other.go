//go:build !amd64 || purego

package window

func and(b, other *Bits) bool { return andPortable(b, other) }

func andNot(b, other *Bits) bool { return andNotPortable(b, other) }

func or(b, other *Bits) { orPortable(b, other) }

func count(b *Bits, words int) int { return countPortable(b, words) }

func occupied(b *Bits) uint64 { return occupiedPortable(b) }

func addLevels(b *Bounds, levels *Levels, table *Table) { addLevelsPortable(b, levels, table) }

func drain(b, from *Bounds, table *Table) { drainPortable(b, from, table) }

func atLeast(b *Bounds, least uint8, mask *Bits) bool { return atLeastPortable(b, least, mask) }

func maximum(b *Bounds) uint8 { return maximumPortable(b) }

func prefetch(*byte, int) {}

func take(b, from *Bounds) { takePortable(b, from) }

func addEntries(b *Bounds, entries []uint16, table *Table) { addEntriesPortable(b, entries, table) }
