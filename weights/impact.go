package weights

import "math"

// LogTF returns 1 + ln tf, the weight of a term that occurs tf times.
func LogTF(tf int) float64 {
	if uint(tf) < uint(len(logTFs)) {
		return logTFs[tf]
	}
	return 1 + math.Log(float64(tf))
}

var logTFs = func() (table [256]float64) {
	for tf := 1; tf < len(table); tf++ {
		table[tf] = 1 + math.Log(float64(tf))
	}
	return table
}()

// A Norm sums the squared term weights of one zone of one record. It counts in
// fixed point, so that the order of the words cannot change the result.
type Norm uint64

const normUnit = 1 << 30

// Add adds a term that occurs tf times.
func (n *Norm) Add(tf int) {
	w := LogTF(tf)
	*n += Norm(w * w * normUnit)
}

// Inverse returns one over the length of the zone's vector.
func (n Norm) Inverse() float32 {
	if n == 0 {
		return 0
	}
	return float32(1 / math.Sqrt(float64(n)/normUnit))
}

// Levels is the number of impact levels. Level 0 means that the term is absent.
const Levels = 16

// impacts[level] bounds both a term's weight in its zone's unit vector and the
// square root of its share of the zone's words. The upper levels are exact for a
// word that occurs once in a zone of up to eight words.
var impacts = func() (table [Levels]float64) {
	const roundingRoom = 1 + 1e-6
	for i, words := range [...]float64{150, 70, 42, 28, 19, 14, 10, 8, 7, 6, 5, 4, 3, 2, 1} {
		table[i+1] = roundingRoom / math.Sqrt(words)
	}
	return table
}()

var levelFloors = func() (table [128]uint8) {
	for i := range table {
		for table[i] = 1; impacts[table[i]] < float64(i)/float64(len(table)); {
			table[i]++
		}
	}
	return table
}()

// A level overstates a repeated word's share of its zone by this factor. The
// word's cosine weight mostly asks for as much already, and knowing it keeps
// BM25F's bound near to that of a word that occurs once.
const repeatMargin = 1.25

// Level returns the least impact level that bounds a posting. It uses no
// statistic of the collection, so it never goes stale.
func Level(tf, zoneLength int, inverseNorm float32) uint8 {
	share := float64(tf) / float64(zoneLength)
	if tf > 1 {
		share *= repeatMargin
	}
	impact := max(LogTF(tf)*float64(inverseNorm), math.Sqrt(share))
	level := levelFloors[min(int(impact*float64(len(levelFloors))), len(levelFloors)-1)]
	for level < Levels-1 && impacts[level] < impact {
		level++
	}
	return level
}

// IsSingle reports whether a posting's level is too low for any frequency but 1.
func IsSingle(level uint8, inverseNorm float32) bool {
	return logTFs[2]*float64(inverseNorm) > impacts[level&15]
}

// Frequency works out a posting's frequency from its level and its zone's inverse
// norm, which spares reading it. It returns 0 if several frequencies fit.
func Frequency(level uint8, inverseNorm float32) int {
	// A zone's squared norm is at most 4/e times its length, which bounds the
	// square root of a single word's share.
	const shareOverNorm = 1.214
	switch inverse, impact := float64(inverseNorm), impacts[level&15]; {
	case IsSingle(level, inverseNorm):
		return 1
	case logTFs[3]*inverse > impact && shareOverNorm*inverse <= impacts[(level-1)&15]:
		return 2
	}
	return 0
}
