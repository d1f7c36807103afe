package query

import (
	"slices"

	"github.com/zonalsearch/zonal/internal/window"
)

// A phraseMatcher is a phrase opened on one segment.
type phraseMatcher struct {
	s    *search
	node *node
	// zones are those that hold every word, in order.
	zones []phraseZone
	cost  int
}

type phraseZone struct {
	zone int
	// words are in the phrase's order, and rarest is the place of the rarest.
	words  []chains
	rarest int
}

// openPhrase opens a phrase once for the matcher and the scorer alike.
func (s *search) openPhrase(n *node) *phraseMatcher {
	for _, p := range s.phrases {
		if p.node == n {
			return p
		}
	}
	p := s.phraseSlab.New(phraseMatcher{s: s, node: n})
	s.phrases = append(s.phrases, p)
	for word, lexeme := range n.lexemes {
		start, end := s.openLists(s.sources(s.segmentNumber, lexeme), n.reach)
		slices.SortStableFunc(s.lists[start:end], func(a, b openList) int { return a.Zone - b.Zone })
		if word == 0 {
			p.zones = s.phraseZones.Make(min(end-start, s.segment.ZoneCount()))[:0]
		}
		for list := start; list < end; list++ {
			i, ok := p.find(s.lists[list].Zone)
			if !ok && word == 0 {
				p.zones, ok = append(p.zones, phraseZone{zone: s.lists[list].Zone, words: s.chainSlab.Make(len(n.lexemes))}), true
			}
			if ok {
				s.link(&p.zones[i].words[word], list)
			}
		}
		p.zones = slices.DeleteFunc(p.zones, func(z phraseZone) bool { return z.words[word].postings == 0 })
	}
	for i := range p.zones {
		z := &p.zones[i]
		for word := range z.words {
			if z.words[word].postings < z.words[z.rarest].postings {
				z.rarest = word
			}
		}
		p.cost += z.words[z.rarest].postings
	}
	return p
}

func (p *phraseMatcher) find(zone int) (int, bool) {
	return slices.BinarySearchFunc(p.zones, zone, func(z phraseZone, zone int) int { return z.zone - zone })
}

func (p *phraseMatcher) keep(w int, mask *window.Bits, exact bool) bool {
	var found window.Bits
	for i := range p.zones {
		if rest := *mask; rest.AndNot(&found) && p.keepInZone(&p.zones[i], w, &rest, exact) {
			found.Or(&rest)
		}
	}
	return mask.And(&found)
}

// keepInZone is [matcher.keep] for one zone. Positions are checked last.
func (p *phraseMatcher) keepInZone(z *phraseZone, w int, mask *window.Bits, exact bool) bool {
	for i := range z.words {
		if z.words[i].head(w) == 0 {
			return false
		}
	}
	for i := range z.words {
		var found window.Bits
		if p.s.addHolders(&found, &z.words[(z.rarest+i)%len(z.words)], w, mask, false); !mask.And(&found) {
			return false
		}
	}
	if !exact {
		return true
	}
	for doc := range mask.All() {
		if !p.inZone(z, uint32(w)<<window.Shift|doc, allObjects) {
			mask.Remove(doc)
		}
	}
	return mask.Any()
}

// inZone reports whether a zone of a record has the phrase, within some objects.
func (p *phraseMatcher) inZone(z *phraseZone, doc uint32, within objects) bool {
	s := p.s
	// Each attempt starts at an occurrence of the first word, and always takes
	// the next word's nearest occurrence, which spends the least slop.
	s.starts = slices.DeleteFunc(s.appendPositions(s.starts[:0], &z.words[0], doc), within.lacksPosition)
	s.ends = append(s.ends[:0], s.starts...)
	for word := 1; word < len(z.words) && len(s.starts) > 0; word++ {
		s.positions = s.appendPositions(s.positions[:0], &z.words[word], doc)
		rest, kept := s.positions, 0
		for i, end := range s.ends {
			for len(rest) > 0 && rest[0] <= end {
				rest = rest[1:]
			}
			if len(rest) > 0 && int(rest[0]-s.starts[i]) <= word+p.node.amount {
				s.starts[kept], s.ends[kept] = s.starts[i], rest[0]
				kept++
			}
		}
		s.starts, s.ends = s.starts[:kept], s.ends[:kept]
	}
	return len(s.starts) > 0
}
