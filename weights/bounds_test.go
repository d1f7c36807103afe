package weights

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomZone returns the frequencies of a zone's terms, and its length and inverse norm.
func randomZone(random *rand.Rand) (frequencies []int, length int, inverseNorm float32) {
	var norm Norm
	most := 1 << random.IntN(10)
	for range 1 + random.IntN(1<<random.IntN(9)) {
		tf := 1
		if random.IntN(3) == 0 {
			tf += random.IntN(most)
		}
		norm.Add(tf)
		frequencies, length = append(frequencies, tf), length+tf
	}
	return frequencies, length, norm.Inverse()
}

func TestNoPostingScoresAboveTheBoundOfItsLevel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fraction := func() float64 { return min(max(1.4*random.Float64()-0.2, 0), 1) } // often at an end
	for range 5000 {
		f := Formula{Saturates: random.IntN(2) == 0, Blend: fraction(), Saturation: 3 * fraction()}
		terms := []Term{{Count: 1 + random.IntN(3), Holders: 1 + random.IntN(100), Boost: 1}, {Count: 1, Holders: 7, Boost: 2}}
		f.Weigh(terms, 100)
		term, zone := &terms[0], &Zone{Weight: 5 * fraction(), Share: fraction(), LengthNorm: fraction(), MeanLength: 1 + 200*fraction()}
		frequencies, length, inverseNorm := randomZone(random)
		for _, tf := range frequencies {
			level := Level(tf, length, inverseNorm)
			score := f.OfTerm(term, f.InZone(term, zone, tf, length, inverseNorm), nil)
			for _, higher := range []uint8{level, min(level+1, Levels-1)} {
				bound := f.OfTerm(term, f.InZoneBound(term, zone, higher, tf+random.IntN(2)), nil)
				if !(score <= bound*(1+1e-12)) {
					t.Fatalf("%+v in %+v: tf %d of %d scores %v, above %v at level %d", f, zone, tf, length, score, bound, higher)
				}
			}
		}
	}
}

func TestALevelIsTheLeastThatBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		frequencies, length, inverseNorm := randomZone(random)
		for _, tf := range frequencies {
			share := float64(tf) / float64(length)
			if tf > 1 {
				share = min(share*repeatMargin, 1)
			}
			impact := max((1+math.Log(float64(tf)))*float64(inverseNorm), math.Sqrt(share))
			want := slices.IndexFunc(impacts[:], func(bound float64) bool { return bound >= impact })
			level := Level(tf, length, inverseNorm)
			if int(level) != want {
				t.Fatalf("tf %d of %d has level %d, want %d", tf, length, level, want)
			}
			if got := Frequency(level, inverseNorm); got != 0 && got != tf {
				t.Fatalf("tf %d of %d is worked out as %d", tf, length, got)
			}
		}
	}
}

func TestTheBoundIsTightForAWordOfAShortTitle(t *testing.T) {
	f, terms, zone := Formula{Blend: DefaultBlend}, []Term{{Count: 1, Holders: 1, Boost: 1}}, Zone{Share: 1}
	f.Weigh(terms, 10)
	var norm Norm
	for length := 1; length <= 8; length++ {
		norm.Add(1)
		score := f.InZone(&terms[0], &zone, 1, length, norm.Inverse())
		if bound := f.InZoneBound(&terms[0], &zone, Level(1, length, norm.Inverse()), 1); bound > score*1.00001 {
			t.Errorf("one word of %d scores %v, under a bound of %v", length, score, bound)
		}
	}
}

func TestANormDoesNotDependOnTheOrderOfWords(t *testing.T) {
	frequencies := []int{1, 300, 2, 17, 1, 5, 9999}
	var forwards, backwards Norm
	squares := 0.0
	for i, tf := range frequencies {
		forwards.Add(tf)
		backwards.Add(frequencies[len(frequencies)-1-i])
		squares += math.Pow(1+math.Log(float64(tf)), 2)
	}
	if want := float32(1 / math.Sqrt(squares)); forwards != backwards || forwards.Inverse() != want {
		t.Errorf("got %v and %v, want %v", forwards.Inverse(), backwards.Inverse(), want)
	}
}
