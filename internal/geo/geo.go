// Package geo measures distances on the Earth, taken as a sphere.
package geo

import "math"

const (
	radius  = 6_371_008.8 // the mean, in metres
	radians = math.Pi / 180
)

// Metres returns the great-circle distance between two points given in degrees.
func Metres(lat1, lon1, lat2, lon2 float64) float64 {
	north, east := math.Sin((lat2-lat1)*radians/2), math.Sin((lon2-lon1)*radians/2)
	h := north*north + math.Cos(lat1*radians)*math.Cos(lat2*radians)*east*east
	return 2 * radius * math.Asin(math.Sqrt(min(h, 1)))
}

// Degrees returns a little more than the latitude that a distance spans.
func Degrees(metres float64) float64 { return metres/radius/radians*1.000001 + 1e-9 }
