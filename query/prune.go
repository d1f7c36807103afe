package query

import (
	"math"
	"slices"

	"github.com/zonalsearch/zonal/internal/window"
)

// A pruner finds the best records of a segment without scoring the others.
//
// Each posting carries a level that bounds its part of the score. For a window,
// the pruner adds those bounds, rounded up, into one byte for each record, and
// hands the scorer only the records whose sums reach the worst score that is
// still on the page. Whole windows are skipped by their blocks' greatest levels.
// Pruning never changes a result, because no bound is ever too low.
type pruner struct {
	// matches, or else filter, limits the records; both may be nil.
	matches   window.Set
	filter    *matcher
	needsTerm bool

	lists    []boundedList
	boundsOf []int32 // for each of the scorer's lists, its place in lists
	teams    []team
	// windows bounds the score in each window.
	windows   []float32
	units     []unit
	firstUnit []int32 // by window
	// scale turns a score into the units of sums.
	scale float64

	// teamSums is all zeros between uses.
	sums, teamSums window.Bounds
	deferred       []*unit

	// A few records wait, for one window, while their norms are fetched.
	waiting       window.Bits
	waitingWindow int
	isWaiting     bool
}

// rank offers the collector every record of the current segment that could be on the page.
func (s *search) rank(matches window.Set, filter *matcher, needsTerm bool) {
	p := &s.pruner
	p.matches, p.filter, p.needsTerm, p.scale = matches, filter, needsTerm, 0
	s.linkBounded()
	order := s.promisingFirst()
	for i, w := range order {
		if float64(p.windows[w])*roundingRoom < s.collector.threshold() {
			continue
		}
		if s.cancelled() {
			break
		}
		if i+1 < len(order) {
			s.prefetchWindow(order[i+1])
		}
		s.rankWindow(int(w))
	}
	s.offerWaiting()
}

// prefetchWindow starts to fetch the blocks of a window, except for rare variants.
func (s *search) prefetchWindow(w int32) {
	p := &s.pruner
	for u := &p.units[p.firstUnit[w]]; u.first != 0; u = &p.units[u.next] {
		for i, more := u.first, true; more; i, more = s.blocks[i].next, s.formula.Saturates && s.blocks[i].next != u.end {
			s.lists[s.blocks[i].list].Prefetch(&s.blocks[i].Block)
		}
	}
}

// promisingFirst returns the windows to visit, roughly in order of falling bound,
// so that the threshold rises early.
func (s *search) promisingFirst() []int32 {
	const steps = 32
	p := &s.pruner
	var starts [steps + 2]int32
	scale := (steps - 1) / max(slices.Max(p.windows), 1e-30)
	step := func(bound float32) int { return steps - 1 - min(int(bound*scale), steps-1) }
	floor := float32(s.collector.threshold() / roundingRoom)
	if p.needsTerm {
		floor = max(floor, math.SmallestNonzeroFloat32)
	}
	for _, bound := range p.windows {
		if bound >= floor {
			starts[step(bound)+1]++
		}
	}
	for i := range steps {
		starts[i+1] += starts[i]
	}
	order := s.links.Make(int(starts[steps]))
	for w, bound := range p.windows {
		if bound >= floor {
			order[starts[step(bound)]] = int32(w)
			starts[step(bound)]++
		}
	}
	return order
}

// needed returns the least sum with which a record could reach a score.
func (p *pruner) needed(score float64) uint8 {
	least := 0.0
	if p.needsTerm {
		least = 1
	}
	return uint8(min(max(math.Ceil(score*p.scale*(1-1e-9)), least), math.MaxUint8))
}

func (s *search) rankWindow(w int) {
	p := &s.pruner
	bound, threshold := float64(p.windows[w])*roundingRoom, s.collector.threshold()
	mask := &s.windowMask
	// Once there is a threshold, bounds rule records out more cheaply than the filter.
	filtersFirst := p.filter != nil && threshold <= 0
	if p.matches != nil {
		if *mask = p.matches[w]; !mask.Any() {
			return
		}
	} else if s.segment.LiveBits(w, mask); filtersFirst && !p.filter.keep(w, mask, false) {
		return
	}
	// Sums stop at 255, so they are finest when the threshold lies just below.
	if scaled := threshold * p.scale; threshold > 0 && (scaled < 190 || scaled > 250) {
		p.scale = 220 / threshold
	} else if threshold <= 0 && (p.scale == 0 || bound*p.scale > 400) {
		p.scale = 255 / max(bound, 1e-30)
	}
	found := s.sumBounds(w, mask, threshold, p.matches != nil || filtersFirst)
	if found && p.filter != nil && !filtersFirst {
		found = p.filter.keep(w, mask, false)
	}
	if s.offerWaiting(); found {
		s.scoreBest(w, mask)
	}
}

// scoreBest scores the records of mask in bands of falling sums, so that the
// best raise the threshold before the others are looked at.
func (s *search) scoreBest(w int, mask *window.Bits) {
	const smallBatch = 8
	p := &s.pruner
	if few := mask.Few(&s.docs, smallBatch); few != nil {
		s.prefetchRecords(w, few)
		p.waiting, p.waitingWindow, p.isWaiting = *mask, w, true
		return
	}
	for floor, step := int(p.sums.Max()), 6; ; step += step/2 + 1 {
		floor -= step
		needed := int(p.needed(s.collector.threshold()))
		if band := &s.band; floor <= needed {
			if p.sums.AtLeast(uint8(needed), mask) {
				s.offer(w, mask, p.filter, p.needsTerm)
			}
			return
		} else if *band = *mask; p.sums.AtLeast(uint8(floor), band) {
			more := mask.AndNot(band)
			if s.offer(w, band, p.filter, p.needsTerm); !more {
				return
			}
		}
	}
}

// prefetchRecords starts to fetch what scoring and collecting read of some records.
func (s *search) prefetchRecords(w int, docs []uint16) {
	ids := s.order[len(s.order)-1].column
	for _, doc := range docs {
		for _, zone := range s.scorer.zones {
			zone.Prefetch(uint32(w)<<window.Shift|uint32(doc), s.formula.NeedsLength())
		}
		ids.Prefetch(uint32(w)<<window.Shift | uint32(doc))
	}
}

func (s *search) offerWaiting() {
	if p := &s.pruner; p.isWaiting {
		p.isWaiting = false
		s.offer(p.waitingWindow, &p.waiting, p.filter, p.needsTerm)
	}
}

// offer scores the records of mask that filter confirms, and offers them to the collector.
func (s *search) offer(w int, mask *window.Bits, filter *matcher, needsTerm bool) {
	if filter != nil && !filter.confirm(w, mask) {
		return
	}
	docs := mask.List(&s.docs)
	if mask != &s.pruner.waiting && len(docs) <= 32 { // in a larger batch the reads overlap by themselves
		s.prefetchRecords(w, docs)
	}
	scores, hasTerm := s.score(w, mask, docs)
	least := math.Inf(-1)
	if s.order[0].byScore {
		least = s.collector.threshold()
	}
	for i, doc := range docs {
		if scores[i] >= least && (hasTerm[i] || !needsTerm) {
			s.collector.offer(uint32(w)<<window.Shift|uint32(doc), scores[i])
		}
	}
}
