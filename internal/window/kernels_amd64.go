//go:build !purego

package window

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../kernels_amd64.s

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

//go:noescape
func andAVX2(b, other *Bits) bool

func and(b, other *Bits) bool {
	if useAVX2 {
		return andAVX2(b, other)
	}
	return andPortable(b, other)
}

//go:noescape
func andNotAVX2(b, other *Bits) bool

func andNot(b, other *Bits) bool {
	if useAVX2 {
		return andNotAVX2(b, other)
	}
	return andNotPortable(b, other)
}

//go:noescape
func orAVX2(b, other *Bits)

func or(b, other *Bits) {
	if useAVX2 {
		orAVX2(b, other)
	} else {
		orPortable(b, other)
	}
}

//go:noescape
func countAVX2(b *Bits, words int) int

func count(b *Bits, words int) int {
	if useAVX2 {
		return countAVX2(b, words)
	}
	return countPortable(b, words)
}

//go:noescape
func occupiedAVX2(b *Bits) uint64

func occupied(b *Bits) uint64 {
	if useAVX2 {
		return occupiedAVX2(b)
	}
	return occupiedPortable(b)
}

//go:noescape
func addLevelsAVX2(b *Bounds, levels *Levels, table *Table)

func addLevels(b *Bounds, levels *Levels, table *Table) {
	if useAVX2 {
		addLevelsAVX2(b, levels, table)
	} else {
		addLevelsPortable(b, levels, table)
	}
}

//go:noescape
func drainAVX2(b, from *Bounds, table *Table)

func drain(b, from *Bounds, table *Table) {
	if useAVX2 {
		drainAVX2(b, from, table)
	} else {
		drainPortable(b, from, table)
	}
}

//go:noescape
func atLeastAVX2(b *Bounds, least uint8, mask *Bits) bool

func atLeast(b *Bounds, least uint8, mask *Bits) bool {
	if useAVX2 {
		return atLeastAVX2(b, least, mask)
	}
	return atLeastPortable(b, least, mask)
}

//go:noescape
func maximumAVX2(b *Bounds) uint8

func maximum(b *Bounds) uint8 {
	if useAVX2 {
		return maximumAVX2(b)
	}
	return maximumPortable(b)
}

//go:noescape
func prefetch(start *byte, size int)

//go:noescape
func takeAVX2(b, from *Bounds)

func take(b, from *Bounds) {
	if useAVX2 {
		takeAVX2(b, from)
	} else {
		takePortable(b, from)
	}
}

//go:noescape
func addEntries(b *Bounds, entries []uint16, table *Table)
