package query

import (
	"math"
	"slices"

	"github.com/zonalsearch/zonal/weights"
)

// How much each kind of evidence counts, beside a word as typed.
const (
	stopBoost = 0.3
	unitBoost = 0.5
	pairBoost = 0.2
)

// readingFactors scale a reading of each kind.
var readingFactors = [...]float64{respelled: 0.7, synonymous: 0.7, extended: 0.5}

const (
	// shortText is the most slots of a text that names a thing. A longer one
	// describes it, and its stop words do not score.
	shortText = 6
	// BM25F's k1 for the two kinds of text.
	shortSaturation, longSaturation = 1.0, 1.8
)

// chooseFormula scores by BM25F, scaled to lie below 1, unless the request or the
// schema asks for a model, or the Query has words, which keep their own score.
func (d *draft) chooseFormula(r *weights.Ranking) {
	schema := d.snapshot.Schema
	if len(d.terms) > 0 || !d.formula.IsLinear() || r.Model != "" || r.Blend != nil || schema.Model != "" || schema.Blend != nil {
		return
	}
	d.formula.Saturates, d.formula.Scaled = true, true
	if r.Saturation == nil && schema.Saturation == nil {
		// A few words are all wanted; of many, those that a record dwells on.
		d.formula.Saturation = pick(len(d.slots) <= shortText, shortSaturation, longSaturation)
	}
}

// overlap returns the most slots that one word of a record stands for, or 0 for one.
func (d *draft) overlap() (most int) {
	for _, r := range d.readings {
		if r.to-r.from > 1 && d.slots[r.from].role != roleCharacter {
			most = max(most, r.to-r.from)
		}
	}
	return most
}

// compile adds the scoring terms, and returns what matches.
func (d *draft) compile(match Match, choices *textChoices) *node {
	firstTerm, firstVariant := len(d.terms), d.variantCount
	var scored []int
	for _, c := range d.clauses {
		for i := c.from; i < c.to && !c.dropped; i++ {
			scored = append(scored, i)
		}
	}
	var ways []*node
	stopWordsScore := false
	for _, i := range scored {
		switch d.slots[i].role {
		case roleTimes:
		case roleStop:
			if len(d.slots) <= shortText || d.isUnfinished(i) {
				d.scoreSlot(i, pick(d.isUnfinished(i), 1, stopBoost), firstTerm) // "the" may become "theatre"
				stopWordsScore = true
			}
		default:
			ways = append(ways, d.scoreSlot(i, pick(d.slots[i].role == roleUnit, unitBoost, 1), firstTerm)...)
		}
	}
	words := len(d.terms)
	for number := firstTerm; number < words; number++ {
		if d.weighed[number].Boost == stopBoost {
			choices.unmarked = append(choices.unmarked, number)
		}
	}
	d.scorePairs(scored)
	if d.formula.IsLinear() {
		// Terms that count one word of a record twice would pass a cosine of 1.
		scale := 1 / math.Sqrt(float64(max(choices.Overlap, 1))) / (1 + pick(len(d.terms) > words, pairBoost, 0))
		for _, t := range d.terms[firstTerm:] {
			for i := range t.variants {
				t.variants[i].factor *= scale
			}
		}
	}

	if len(ways) == 0 {
		return noRecord
	}
	if match != MatchAny && len(scored) > 1 {
		required := d.required()
		return d.atLeast(pick(match == 0, MatchAll, match).of(len(required)), required...)
	}
	root := d.nodes.New(*d.anyWay(ways))
	if !stopWordsScore {
		root.variants = d.variantCount - firstVariant
	}
	return root
}

// scoreSlot adds a slot's term, or adds to that of the same word typed before.
// It returns the nodes that the slot scores by.
func (d *draft) scoreSlot(i int, boost float64, firstTerm int) (ways []*node) {
	s := &d.slots[i]
	t := term{label: s.terms[0], rarity: s.own}
	if s.role == roleUnit {
		t.label = d.slots[i-1].word + " " + s.unit.names[0]
	} else {
		t.variants, ways = append(t.variants, variantOf(s.own, 0, 1)), append(ways, s.own)
		if s.role == roleNumber {
			t.label = s.word
		}
	}
	// A word is as common as all the ways to say it alone. Its split spellings are
	// left out where they can be, since counting them reads positions.
	alike := slices.Clone(ways)
	isHeld := s.own != nil && d.isHeld(s.terms[0])
	for _, r := range d.readings {
		if !r.covers(i) || (s.own != nil && d.includes(r.node, s.own)) {
			continue
		}
		t.variants, ways = append(t.variants, variantOf(r.node, i-r.from, pick(s.role == roleUnit && r.kind == respelled, 1, readingFactors[r.kind]))), append(ways, r.node)
		if !isHeld || (r.to == r.from+1 && (r.kind != respelled || r.node.kind != matchPhrase)) {
			alike = append(alike, r.node)
		}
	}
	t.rarity = d.anyWay(alike)
	for known := firstTerm; known < len(d.terms); known++ {
		if twin := &d.terms[known]; twin.label == t.label {
			for _, v := range t.variants {
				if !slices.ContainsFunc(twin.variants, func(other variant) bool { return d.sameVariant(v, other) }) {
					twin.variants, d.variantCount = append(twin.variants, v), d.variantCount+1
				}
			}
			d.weighed[known].Count++
			d.weighed[known].Boost = max(d.weighed[known].Boost, boost)
			return ways
		}
	}
	d.appendTerm(t, boost)
	return ways
}

// appendTerm never merges terms, so their number does not depend on the records.
func (d *draft) appendTerm(t term, boost float64) {
	d.terms, d.weighed = append(d.terms, t), append(d.weighed, weights.Term{Count: 1, Boost: boost})
	d.variantCount += len(t.variants)
}

// includes reports whether a phrase has a single word among its own, and so adds
// nothing to that word's term.
func (d *draft) includes(phrase, word *node) bool {
	return len(word.lexemes) == 1 && slices.ContainsFunc(phrase.lexemes, func(l int) bool { return d.sameLexeme(l, word.lexemes[0]) })
}

// variantOf scores a word, or a phrase by its word nearest to a place.
func variantOf(n *node, place int, factor float64) variant {
	v := variant{lexeme: n.lexemes[min(place, len(n.lexemes)-1)], factor: factor}
	if n.kind == matchPhrase {
		v.gate = n
	}
	return v
}

// scorePairs adds a term for each two neighbouring words, which a record holds
// by having them in order, and no further apart than they were typed.
func (d *draft) scorePairs(scored []int) {
	before := -1
	for _, i := range scored {
		if role := d.slots[i].role; role == roleUnit || role == roleTimes || role == roleStop {
			continue
		}
		if before >= 0 && i-before <= 4 {
			d.scorePair(before, i)
		}
		before = i
	}
}

func (d *draft) scorePair(first, second int) {
	a, b := &d.slots[first], &d.slots[second]
	slop := second - first - 1
	if a.role == roleNumber && d.slots[first+1].role != roleUnit {
		slop++
	}
	gate := d.phrase(reach{}, slop, slices.Concat(a.own.lexemes, b.own.lexemes)...)
	t := term{label: a.word + " " + b.word, variants: []variant{variantOf(gate, len(a.own.lexemes), 1)}}
	for _, r := range d.readings {
		switch {
		case r.covers(first) && r.covers(second) && !d.sameNode(r.node, gate):
			t.variants = append(t.variants, variantOf(r.node, second-r.from, readingFactors[r.kind]))
		case r.from == second && r.to == second+1 && r.kind == extended && d.isUnfinished(second) && len(b.word) > 1:
			t.variants = append(t.variants, variantOf(d.phrase(reach{}, slop, slices.Concat(a.own.lexemes, r.node.lexemes)...), len(a.own.lexemes), readingFactors[r.kind]))
		}
	}
	// Counting the pair's own records would read every position of both words.
	commoner := pick(d.liveRecords(a.terms[0], math.MaxInt) > d.liveRecords(b.terms[0], math.MaxInt), a, b)
	t.rarity = d.phraseOf(0, commoner.terms[0])
	d.appendTerm(t, pairBoost)
}
