package codes_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/zonalsearch/zonal/internal/codes"
)

func ExampleVariableByte() {
	fmt.Println(codes.VariableByte(46), codes.VariableByte(356), codes.VariableByte(767))
	// Output: 10101110 0000001011100100 0000010111111111
}

func ExampleGamma() {
	fmt.Println(codes.Gamma(1), codes.Gamma(7), codes.Gamma(12), codes.Gamma(19))
	// Output: 0 11011 1110100 111100011
}

func TestTheGreatestNumberFits(t *testing.T) {
	ones := strings.Repeat("1", 31)
	if got, want := codes.Gamma(math.MaxUint32).String(), ones+"0"+ones; got != want {
		t.Errorf("gamma: got %s, want %s", got, want)
	}
	if got, want := codes.VariableByte(math.MaxUint32), (codes.Code{Bits: 0x0f7f7f7fff, Len: 40}); got != want {
		t.Errorf("variable byte: got %s, want %s", got, want)
	}
}
