package query

import (
	"math"
	"slices"

	"github.com/zonalsearch/zonal/index"
	"github.com/zonalsearch/zonal/internal/window"
	"github.com/zonalsearch/zonal/weights"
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

	lists   []boundedList // parallel to the scorer's
	terms   []boundedTerm // for a formula that saturates
	windows []float32
	// scale turns a score into the units of sums.
	scale float64

	sums, termSums window.Bounds
	deferred       []unit

	// A few records wait, for one window, while their norms are fetched.
	waiting       window.Bits
	waitingWindow int
	isWaiting     bool
}

type boundedList struct {
	// bounds gives the most that a posting of each level adds to its term's sum.
	bounds [weights.Levels]float32
	table  window.Table
	scale  float64 // that table was made for
}

// A boundedTerm sums a term's zones apart, and then saturates the sum.
type boundedTerm struct {
	most  float64 // of the sum
	table window.Table
	scale float64
}

// A unit is a run of a chain that is added at once: one block, or under a
// formula that saturates, all the blocks of a term.
type unit struct {
	first, end int32
	// bound is the most that it adds to a score.
	bound float32
}

// rank offers the collector every record of the current segment that could be on the page.
func (s *search) rank(matches window.Set, filter *matcher, needsTerm bool) {
	p := &s.pruner
	p.matches, p.filter, p.needsTerm, p.scale = matches, filter, needsTerm, 0
	s.linkBounded()
	// The most promising windows go first, and set a high threshold early.
	order := s.keys.Make(len(p.windows))[:0]
	for w, bound := range p.windows {
		if bound > 0 || !needsTerm {
			order = append(order, uint64(^math.Float32bits(bound))<<32|uint64(w))
		}
	}
	slices.Sort(order)
	for i, key := range order {
		if float64(p.windows[uint32(key)])*roundingRoom < s.collector.threshold() || s.cancelled() {
			break
		}
		if i+1 < len(order) {
			for b := s.scorer.chains.head(int(uint32(order[i+1]))); b != 0; b = s.blocks[b].next {
				s.lists[s.blocks[b].list].Prefetch(&s.blocks[b].Block)
			}
		}
		s.rankWindow(int(uint32(key)))
	}
	s.offerWaiting()
}

// roundingRoom lifts a bound clear of what float32 arithmetic takes from it.
const roundingRoom = 1 + 1e-3

// linkBounded links the scorer's blocks so that the lists that are most worth
// skipping, the long and light ones, come first, and bounds each window.
func (s *search) linkBounded() {
	p, c := &s.pruner, &s.scorer
	p.lists = append(p.lists[:0], make([]boundedList, len(c.lists))...)
	p.terms = append(p.terms[:0], make([]boundedTerm, len(s.terms))...)
	p.windows = append(p.windows[:0], make([]float32, s.segment.Windows())...)
	order := s.keys.Make(len(c.lists))
	for i := range c.lists {
		list := &s.lists[c.first+i]
		weight := s.boundList(i, list) / float64(list.Count)
		if s.formula.Saturates {
			t := &s.weighed[c.lists[i].term]
			weight = math.Abs(s.formula.OfTerm(t, 1, nil) / float64(t.Holders+1))
		}
		order[i] = uint64(math.Float32bits(float32(weight)))<<32 | uint64(i)
	}
	slices.Sort(order)
	for _, key := range slices.Backward(order) {
		i := int(uint32(key))
		bounds, windows := &p.lists[i].bounds, p.windows
		blocks := s.link(&c.chains, c.first+i)
		for j := range blocks {
			windows[blocks[j].Window] += bounds[blocks[j].MaxLevel&15]
		}
	}
	if s.formula.Saturates {
		for w := range p.windows {
			p.windows[w] = 0
			for i := c.chains.head(w); i != 0; {
				u := s.nextUnit(i)
				p.windows[w], i = p.windows[w]+u.bound, u.end
			}
		}
	}
}

// boundList works out the bounds of a list, and returns a typical one.
func (s *search) boundList(i int, list *openList) float64 {
	p, scored := &s.pruner, s.scorer.lists
	l, bounds := &scored[i], &p.lists[i].bounds
	maxTF, maxLevel := 1, uint8(1)
	if s.formula.Saturates {
		for b := range list.Blocks() {
			maxTF, maxLevel = max(maxTF, int(b.MaxFrequency)), max(maxLevel, b.MaxLevel)
		}
		if maxTF == index.ManyOccurrences {
			maxTF = math.MaxInt32
		}
	} else if i > 0 && scored[i-1].term == l.term && scored[i-1].norms == l.norms && scored[i-1].factor == l.factor {
		*bounds = p.lists[i-1].bounds
		return float64(bounds[weights.Levels/2])
	}
	for level := uint8(1); level < weights.Levels; level++ {
		bound := l.factor * s.formula.InZoneBound(&s.weighed[l.term], &l.zone, level, maxTF)
		bounds[level] = max(float32(bound*(1+1e-6)), math.SmallestNonzeroFloat32)
	}
	p.terms[l.term].most += float64(bounds[maxLevel])
	return float64(bounds[weights.Levels/2])
}

// nextUnit returns the unit that starts at a block.
func (s *search) nextUnit(first int32) unit {
	b := &s.blocks[first]
	list := int(b.list) - s.scorer.first
	u := unit{first, b.next, s.pruner.lists[list].bounds[b.MaxLevel&15]}
	if !s.formula.Saturates {
		return u
	}
	term := s.scorer.lists[list].term
	for ; u.end != 0; u.end = b.next {
		b = &s.blocks[u.end]
		if list = int(b.list) - s.scorer.first; s.scorer.lists[list].term != term {
			break
		}
		u.bound += s.pruner.lists[list].bounds[b.MaxLevel&15]
	}
	u.bound = max(float32(s.formula.OfTerm(&s.weighed[term], float64(u.bound), nil)), math.SmallestNonzeroFloat32)
	return u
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
	if p.matches != nil {
		if *mask = p.matches[w]; !mask.Any() {
			return
		}
	} else if s.segment.LiveBits(w, mask); p.filter != nil && !p.filter.keep(w, mask, false) {
		return
	}
	// Sums stop at 255, so they are finest when the threshold lies just below.
	if scaled := threshold * p.scale; threshold > 0 && (scaled < 190 || scaled > 250) {
		p.scale = 220 / threshold
	} else if threshold <= 0 && (p.scale == 0 || bound*p.scale > 400) {
		p.scale = 255 / max(bound, 1e-30)
	}
	found := s.sumBounds(w, mask, threshold)
	if s.offerWaiting(); found {
		s.scoreBest(w, mask)
	}
}

// sumBounds fills p.sums and narrows mask to the records that reach the
// threshold. It first leaves out units that together fall well short of it, and
// adds those only for the records that are still in the running.
func (s *search) sumBounds(w int, mask *window.Bits, threshold float64) bool {
	const deferredShare = 0.5
	p := &s.pruner
	p.sums, p.deferred, s.scorer.gates = window.Bounds{}, p.deferred[:0], s.scorer.gates[:0]
	var few []uint16
	if p.matches != nil || p.filter != nil {
		few = mask.Few(&s.docs, fewRecords)
	}
	deferred, allowed := 0.0, threshold*deferredShare
	for i := s.scorer.chains.head(w); i != 0; {
		u := s.nextUnit(i)
		if deferred+float64(u.bound) < allowed {
			p.deferred, deferred = append(p.deferred, u), deferred+float64(u.bound)
		} else {
			s.addUnit(u, w, mask, few)
		}
		i = u.end
	}
	// The heaviest go first, and the records that fall behind drop out as they go.
	for left, isFirst := len(p.deferred), true; ; left, isFirst = left-1, false {
		if left == 0 {
			deferred = 0
		}
		needed := p.needed(threshold - deferred*roundingRoom)
		switch {
		case few != nil:
			if few = p.sums.Keep(needed, few, mask); len(few) == 0 {
				return false
			}
		case isFirst || left == 0 || s.lists[s.blocks[p.deferred[left-1].first].list].Dense:
			if !p.sums.AtLeast(needed, mask) {
				return false
			}
			if left > 0 {
				few = mask.Few(&s.docs, fewRecords)
			}
		}
		if left == 0 {
			return true
		}
		s.addUnit(p.deferred[left-1], w, mask, few)
		deferred -= float64(p.deferred[left-1].bound)
	}
}

// Up to this many records are quicker to look up in a dense block than to add it whole.
const fewRecords = 24

// addUnit adds a unit's bounds for at least the records of mask, which few lists unless it is nil.
func (s *search) addUnit(u unit, w int, mask *window.Bits, few []uint16) {
	p := &s.pruner
	if !s.formula.Saturates {
		s.addBlock(&p.sums, &s.blocks[u.first], p.scale, w, mask, few)
		return
	}
	number := s.scorer.lists[int(s.blocks[u.first].list)-s.scorer.first].term
	t := &p.terms[number]
	// Past a few times the saturation constant, a sum gains little more.
	const steps = float64(len(window.Table{}))
	top := max(min(t.most, 12*s.formula.Saturation), 1e-30)
	for i := u.first; i != u.end; i = s.blocks[i].next {
		s.addBlock(&p.termSums, &s.blocks[i], steps*(steps-1)/top, w, mask, few)
	}
	if t.scale != p.scale {
		t.scale = p.scale
		for step := 1; step < len(t.table); step++ {
			sum := top * float64(step) / (steps - 1)
			if step == len(t.table)-1 {
				sum = max(sum, t.most)
			}
			t.table[step] = toUnits(s.formula.OfTerm(&s.weighed[number], sum*(1+1e-6), nil), p.scale)
		}
	}
	p.sums.Drain(&p.termSums, &t.table)
}

// toUnits rounds a bound up, to at least 1 so that a sum shows that a term is there.
func toUnits(bound, scale float64) uint8 { return uint8(min(bound*scale+1, math.MaxUint8)) }

func (s *search) addBlock(sums *window.Bounds, b *block, scale float64, w int, mask *window.Bits, few []uint16) {
	number := int(b.list) - s.scorer.first
	list, bounded := &s.lists[b.list], &s.pruner.lists[number]
	if bounded.scale != scale {
		bounded.scale = scale
		for level := 1; level < len(bounded.table); level++ {
			bounded.table[level] = toUnits(float64(bounded.bounds[level]), scale)
		}
	}
	table := &bounded.table
	if scored := &s.scorer.lists[number]; scored.gate != nil {
		passed := s.passGate(scored, w, mask, false)
		if passed == nil {
			return
		}
		if !list.Dense || passed.Count() < window.Size/16 {
			addWithin(sums, list, b, table, passed)
			return
		}
	}
	switch {
	case list.Dense && few == nil:
		sums.AddLevels(list.Levels(&b.Block), table)
	case list.Dense:
		levels := list.Levels(&b.Block)
		for _, doc := range few {
			sums.Add(uint32(doc), table[levels.At(uint32(doc))])
		}
	case few == nil || len(few)*searchCost >= int(b.Count):
		sums.AddEntries(list.Entries(&b.Block), table)
	default:
		entries := list.Entries(&b.Block)
		for _, doc := range few {
			if i, ok := window.Search(entries, uint32(doc)); ok {
				sums.Add(uint32(doc), table[entries[i]&15])
			}
		}
	}
}

// addWithin adds a block's bounds for the records of mask alone.
func addWithin(sums *window.Bounds, list *openList, b *block, table *window.Table, mask *window.Bits) {
	if list.Dense {
		levels := list.Levels(&b.Block)
		for doc := range mask.All() {
			sums.Add(doc, table[levels.At(doc)])
		}
		return
	}
	for _, entry := range list.Entries(&b.Block) {
		doc := uint32(entry >> 4)
		sums.Add(doc, table[entry&15]&-uint8(mask[doc>>6]>>(doc&63)&1))
	}
}

// scoreBest scores the records of mask in bands of falling sums, so that the
// best raise the threshold before the others are looked at.
func (s *search) scoreBest(w int, mask *window.Bits) {
	const smallBatch = 8
	p := &s.pruner
	if few := mask.Few(&s.docs, smallBatch); few != nil {
		for _, doc := range few {
			for _, zone := range s.scorer.zones {
				zone.Prefetch(uint32(w)<<window.Shift | uint32(doc))
			}
		}
		p.waiting, p.waitingWindow, p.isWaiting = *mask, w, true
		return
	}
	for floor, step := int(p.sums.Max()), 4; ; step += step/2 + 1 {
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
	scores, hasTerm := s.score(w, mask, docs)
	for i, doc := range docs {
		if hasTerm[i] || !needsTerm {
			s.collector.offer(uint32(w)<<window.Shift|uint32(doc), scores[i])
		}
	}
}
