package query

import (
	"cmp"
	"slices"

	"github.com/zonalsearch/zonal/index"
	"github.com/zonalsearch/zonal/internal/window"
	"github.com/zonalsearch/zonal/weights"
)

// A scorer is the plan's terms opened on one segment. It scores exactly, a batch
// of one window's records at a time, and adds in an order that no segment affects.
type scorer struct {
	// lists are in order of term, then zone. Their place in s.lists is first on.
	lists  []scoredList
	first  int
	chains chains
	// records holds the classic model's view of each record.
	records []weights.Record

	inWindow                   []int32
	scores, termSums, zoneBest []float64
	hasTerm                    []bool
	// gates caches, for one batch, the records that pass each gate in each zone.
	gates []gateResult
	// parts, when explaining, collects what the batch's only record scores.
	parts *[]Part
}

type scoredList struct {
	term   int
	zone   weights.Zone
	norms  *index.Zone
	factor float64
	phrase *phraseMatcher
	gate   *phraseZone
}

type gateResult struct {
	gate   *phraseZone
	passed window.Bits
	any    bool
}

// openScorer opens the terms' lists. It leaves their blocks unlinked.
func (s *search) openScorer() {
	c := &s.scorer
	for _, t := range s.terms {
		for _, v := range t.variants {
			if v.gate != nil {
				s.openPhrase(v.gate) // now, so that the scorer's own lists lie side by side
			}
		}
	}
	c.lists, c.first, c.chains = c.lists[:0], len(s.lists), chains{}
	for number, t := range s.terms {
		start := len(c.lists)
		for _, v := range t.variants {
			from, end := s.openLists(s.sources(s.segmentNumber, v.lexeme), t.reach)
			kept := s.lists[:from]
			for _, l := range s.lists[from:end] {
				scored := scoredList{term: number, factor: v.factor}
				if v.gate != nil {
					scored.phrase = s.openPhrase(v.gate)
					i, ok := scored.phrase.find(l.Zone)
					if !ok {
						continue
					}
					scored.gate = &scored.phrase.zones[i]
				}
				kept, c.lists = append(kept, l), append(c.lists, scored)
			}
			s.lists = kept
		}
		s.sortByZone(s.lists[c.first+start:], c.lists[start:])
	}
	for i := range c.lists {
		if zone := s.lists[c.first+i].Zone; i > 0 && zone == s.lists[c.first+i-1].Zone {
			c.lists[i].zone, c.lists[i].norms = c.lists[i-1].zone, c.lists[i-1].norms
		} else {
			c.lists[i].zone, c.lists[i].norms = s.zone(s.segment.ZoneName(zone)), s.segment.Zone(zone)
		}
	}
	if c.records = nil; s.formula.WholeRecord && len(c.lists) > 0 {
		c.records = s.wholeRecords(s.segmentNumber)
	}
}

func (s *search) sortByZone(lists []openList, scored []scoredList) {
	if slices.IsSortedFunc(lists, func(a, b openList) int { return a.Zone - b.Zone }) {
		return
	}
	order := s.keys.Make(len(lists))
	for i := range lists {
		order[i] = uint64(lists[i].Zone)<<32 | uint64(i)
	}
	slices.Sort(order)
	oldLists, oldScored := s.listCopies.Copy(lists...), s.scoredCopies.Copy(scored...)
	for i, key := range order {
		lists[i], scored[i] = oldLists[uint32(key)], oldScored[uint32(key)]
	}
}

// linkScorer links the blocks for scoring alone, with no bounds.
func (s *search) linkScorer() {
	for i := len(s.scorer.lists) - 1; i >= 0; i-- {
		s.link(&s.scorer.chains, s.scorer.first+i)
	}
}

// score returns the score of each of some records of a window, given both ways,
// and whether each holds a term. The results last until the next call.
func (s *search) score(w int, mask *window.Bits, docs []uint16) (scores []float64, hasTerm []bool) {
	c := &s.scorer
	c.scores, c.termSums, c.zoneBest = zeroed(c.scores, len(docs)), zeroed(c.termSums, len(docs)), zeroed(c.zoneBest, len(docs))
	c.hasTerm, c.inWindow, c.gates = zeroed(c.hasTerm, len(docs)), c.inWindow[:0], c.gates[:0]
	for i := c.chains.head(w); i != 0; i = s.blocks[i].next {
		c.inWindow = append(c.inWindow, i)
	}
	slices.SortFunc(c.inWindow, func(a, b int32) int { return cmp.Compare(s.blocks[a].list, s.blocks[b].list) })
	base := uint32(w) << window.Shift
	inZone, inTerm := false, false
	for n, i := range c.inWindow {
		b := &s.blocks[i]
		l := &c.lists[int(b.list)-c.first]
		inZone = s.scoreBlock(b, l, mask, docs) || inZone
		endsTerm, endsZone := true, true
		if n+1 < len(c.inWindow) {
			next := s.blocks[c.inWindow[n+1]].list
			endsTerm = c.lists[int(next)-c.first].term != l.term
			endsZone = endsTerm || s.lists[next].Zone != s.lists[b.list].Zone
		}
		if endsZone && inZone {
			for j, best := range c.zoneBest {
				c.termSums[j] += best
			}
			clear(c.zoneBest)
			inZone, inTerm = false, true
		}
		if endsTerm && inTerm {
			s.endTerm(l.term, base, docs)
			inTerm = false
		}
	}
	for j, doc := range docs {
		sum := c.scores[j]
		c.scores[j] = s.formula.Finish(sum)
		if c.parts != nil {
			rescale(c.parts, 0, c.scores[j])
		}
		if len(s.signals) > 0 {
			c.scores[j] = s.applySignals(base|uint32(doc), c.scores[j])
		}
	}
	return c.scores, c.hasTerm
}

func zeroed[T bool | float64](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// scoreBlock raises zoneBest for the records that a block holds, and reports whether it holds any.
func (s *search) scoreBlock(b *block, l *scoredList, mask *window.Bits, docs []uint16) bool {
	c, list := &s.scorer, &s.lists[b.list]
	var passed *window.Bits
	if l.gate != nil {
		if passed = s.passGate(l, int(b.Window), mask, true); passed == nil {
			return false
		}
	}
	base, term, found := b.Window<<window.Shift, &s.weighed[l.term], false
	for _, m := range list.Locate(&b.Block, mask, docs, &s.places) {
		doc := base | uint32(docs[m.Index])
		if passed != nil && !passed.Has(doc) {
			continue
		}
		tf := list.frequency(&b.Block, int(b.Start)+int(m.Rank))
		if tf == 0 {
			continue
		}
		var value float64
		if s.formula.NeedsLength() {
			value = l.factor * s.formula.InZone(term, &l.zone, tf, l.norms.Length(doc), 0)
		} else {
			value = l.factor * s.formula.InZone(term, &l.zone, tf, 0, l.norms.InverseNorm(doc))
		}
		if c.parts != nil && value >= c.zoneBest[0] {
			s.explainZone(l.term, list.Zone, tf, value)
		}
		if value > c.zoneBest[m.Index] {
			c.zoneBest[m.Index] = value
		}
		c.hasTerm[m.Index], found = true, true
	}
	return found
}

// passGate returns the records of mask that pass a list's gate, or nil if none
// does. Clear s.scorer.gates whenever mask or exact changes.
func (s *search) passGate(l *scoredList, w int, mask *window.Bits, exact bool) *window.Bits {
	c := &s.scorer
	i := 0
	for i < len(c.gates) && c.gates[i].gate != l.gate {
		i++
	}
	if i == len(c.gates) {
		c.gates = append(c.gates, gateResult{gate: l.gate, passed: *mask})
		c.gates[i].any = l.phrase.keepInZone(l.gate, w, &c.gates[i].passed, exact)
	}
	if !c.gates[i].any {
		return nil
	}
	return &c.gates[i].passed
}

func (s *search) endTerm(number int, base uint32, docs []uint16) {
	c := &s.scorer
	for j, sum := range c.termSums {
		if !s.formula.IsLinear() {
			var record *weights.Record
			if c.records != nil {
				record = &c.records[base|uint32(docs[j])]
			}
			sum = s.formula.OfTerm(&s.weighed[number], sum, record)
		}
		c.scores[j] += sum
		if c.parts != nil {
			rescale(c.parts, s.termParts, sum)
			s.termParts = len(*c.parts)
		}
	}
	clear(c.termSums)
}

// scoreOne scores one record of the current segment, and if parts is not nil, explains it.
func (s *search) scoreOne(doc uint32, parts *[]Part) float64 {
	s.mask, s.docs[0] = window.Bits{}, uint16(doc&window.Mask)
	s.mask.Add(doc)
	s.scorer.parts, s.termParts = parts, 0
	scores, _ := s.score(int(doc>>window.Shift), &s.mask, s.docs[:1])
	s.scorer.parts = nil
	return scores[0]
}

// explainZone notes the best variant so far of a term in a zone.
func (s *search) explainZone(term, zone, tf int, value float64) {
	parts := s.scorer.parts
	part := Part{Term: s.terms[term].label, Zone: s.segment.ZoneName(zone), Frequency: tf, IDF: s.weighed[term].IDF, Score: value}
	if last := len(*parts) - 1; last >= s.termParts && (*parts)[last].Zone == part.Zone {
		*parts = (*parts)[:last]
	}
	*parts = append(*parts, part)
}

// rescale makes the parts from one on add up to total, in proportion.
func rescale(parts *[]Part, from int, total float64) {
	sum := 0.0
	for _, part := range (*parts)[from:] {
		sum += part.Score
	}
	if sum == 0 && total != 0 { // as the distance between vectors with nothing in common
		*parts = append(*parts, Part{Score: total})
	}
	for i := from; i < len(*parts) && sum != 0; i++ {
		(*parts)[i].Score *= total / sum
	}
}
