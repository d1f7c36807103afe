package query

import (
	"math/bits"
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
	if !exact || p.sift(z, w, mask) {
		return mask.Any()
	}
	for doc := range mask.All() {
		if !p.inZone(z, uint32(w)<<window.Shift|doc, allObjects) {
			mask.Remove(doc)
		}
	}
	return mask.Any()
}

// sift takes from mask, whose records hold every word, most of those that lack the
// phrase, and reports whether it took them all. It compares positions modulo 64,
// a word at a time for the whole mask.
func (p *phraseMatcher) sift(z *phraseZone, w int, mask *window.Bits) (isExact bool) {
	s := p.s
	for i := range z.words {
		if b := &s.blocks[z.words[i].head(w)]; b.next != 0 || s.lists[b.list].forms != nil || p.node.amount > 0 {
			return false
		}
	}
	room := &s.sieve
	docs, anyPosition := mask.List(&room.docs), uint32(0)
	rank := func(word int) {
		b := &s.blocks[z.words[word].head(w)]
		s.lists[b.list].Ranks(&b.Block, docs, room.ranks[word%2][:])
	}
	rank(0)
	for word := 0; word < len(z.words) && len(docs) > 0; word++ {
		list, folded := &s.lists[s.blocks[z.words[word].head(w)].list], room.folded[:len(docs)]
		if word == 0 {
			rank(1) // its positions arrive while the first word's are read
			folded = room.ends[:len(docs)]
		} else if word > 1 {
			rank(word)
		}
		if anyPosition |= list.FoldPositions(room.ranks[word%2][:len(docs)], folded); word == 0 {
			continue
		}
		kept := 0
		for i, doc := range docs {
			if ends := bits.RotateLeft64(room.ends[i], 1) & folded[i]; ends != 0 {
				docs[kept], room.ends[kept] = doc, ends
				kept++
			} else {
				mask.Remove(uint32(doc))
			}
		}
		docs = docs[:kept]
	}
	return anyPosition < 63 || len(docs) == 0
}

// A sieve is the room that sift works in.
type sieve struct {
	docs         window.Docs
	ranks        [2][window.Size]uint32
	ends, folded [window.Size]uint64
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
