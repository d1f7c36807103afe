package weights

import "math"

// DCG returns the discounted cumulative gain of a ranking, given the grade of each
// of its records in order. A grade is its own gain, and one below 1 gains nothing.
func DCG(grades []int) float64 {
	sum := 0.0
	for i, grade := range grades {
		if grade > 0 {
			sum += float64(grade) / math.Log2(float64(i+2))
		}
	}
	return sum
}
