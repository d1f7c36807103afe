package weights_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/zonalsearch/zonal/weights"
)

func TestAPowerLawIsRecoveredFromItsCurve(t *testing.T) {
	for _, want := range []weights.PowerLaw{{K: 44, Exponent: 0.49, R2: 1}, {K: 1e9, Exponent: -1, R2: 1}, {K: 3, R2: 1}} {
		got := weights.FitPowerLaw(func(yield func(x, y int) bool) {
			for x := 100; x < 100_000 && yield(x, int(math.Round(want.At(float64(x))))); x++ {
			}
		})
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0.002, 0), cmpopts.IgnoreFields(want, "Points")); diff != "" || len(got.Points) > 40 {
			t.Errorf("from %d points:\n%s", len(got.Points), diff)
		}
	}
}

func TestOnePointMakesNoLaw(t *testing.T) {
	if diff := cmp.Diff(weights.PowerLaw{Points: [][2]int{{1, 5}}}, weights.FitPowerLaw(slices.All([]int{9, 5, 0}))); diff != "" {
		t.Error(diff)
	}
}
