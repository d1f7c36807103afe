package zones

import "strings"

// StrayWeight is the weight of the zone that holds an inferred field's values
// of another type, such as "N/A" among prices.
const StrayWeight = 0.1

// Weight infers the weight of a zone from its name and the length of its values.
// A title says less of an article than of a product.
func (s Survey) Weight(name string) float64 {
	const proseWords, articleWords = 12, 100
	if !isTitle(name) {
		if s.meanWords(name) >= proseWords {
			return 1
		}
		return 0.5
	}
	for other := range s {
		if s.meanWords(other) >= articleWords {
			return 2
		}
	}
	return 4
}

func (s Survey) meanWords(name string) float64 {
	e := s[name]
	if e == nil {
		return 0
	}
	return float64(e[allWords]) / float64(e[allValues])
}

func isTitle(name string) bool {
	name = strings.ToLower(name)
	for _, prefix := range []string{"product", "item"} {
		name = strings.TrimLeft(strings.TrimPrefix(name, prefix), "_- ")
	}
	return name == "title" || name == "name" || name == "headline"
}
