package dict

import (
	"bytes"
	"math/bits"
	"slices"
)

// Sort puts numbers in the order of their keys. It sorts integers that pack the
// keys' first distinguishing bits, and reads whole keys only to break ties.
func Sort(numbers []uint32, key func(uint32) []byte) {
	if len(numbers) < 2 {
		return
	}
	shared, greatest := key(numbers[0]), uint32(0)
	for _, n := range numbers {
		shared, greatest = shared[:SharedPrefix(shared, key(n))], max(greatest, n)
	}
	mask := uint64(1)<<bits.Len32(greatest) - 1
	packed := make([]uint64, len(numbers))
	for i, n := range numbers {
		packed[i] = head(key(n)[len(shared):])&^mask | uint64(n)
	}
	slices.Sort(packed)
	start := 0
	for i, p := range packed {
		if numbers[i] = uint32(p & mask); i+1 < len(packed) && packed[i+1]&^mask == p&^mask {
			continue
		}
		if i > start {
			slices.SortFunc(numbers[start:i+1], func(a, b uint32) int { return bytes.Compare(key(a), key(b)) })
		}
		start = i + 1
	}
}
