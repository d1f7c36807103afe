// Package codes holds the textbook codes for integers that an index's stored
// code is compared with.
package codes

import (
	"fmt"
	"math/bits"
)

// A Code is the low Len bits of Bits, read from the highest.
type Code struct {
	Bits uint64
	Len  int
}

func (c Code) String() string { return fmt.Sprintf("%0*b", c.Len, c.Bits) }

// VariableByte codes n in groups of seven bits. A high bit marks the last byte.
func VariableByte(n uint32) Code {
	c := Code{0x80 | uint64(n&0x7f), 8}
	for n >>= 7; n > 0; n >>= 7 {
		c = Code{c.Bits | uint64(n&0x7f)<<c.Len, c.Len + 8}
	}
	return c
}

// Gamma is Elias's code of n, which is at least 1: the bits of n after its first,
// preceded by as many ones and a zero.
func Gamma(n uint32) Code {
	length := bits.Len32(n) - 1
	ones := uint64(1)<<length - 1
	return Code{ones<<(length+1) | uint64(n)&ones, 2*length + 1}
}
