package index

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/zonalsearch/zonal/internal/dict"
	"github.com/zonalsearch/zonal/internal/memo"
	"github.com/zonalsearch/zonal/internal/packed"
)

// Stats describe one commit. Counts are of live records; sizes include deleted
// ones until a merge drops them.
type Stats struct {
	Records  int `json:"records"`
	Deleted  int `json:"deleted"`
	Segments int `json:"segments"`
	// Tokens counts the words of every zone, and Terms the distinct stems.
	Tokens int         `json:"tokens"`
	Terms  int         `json:"terms"`
	Zones  []ZoneStats `json:"zones"`
	Bytes  Sizes       `json:"bytes"`
}

// ZoneStats describe one zone.
type ZoneStats struct {
	Name    string  `json:"name"`
	Weight  float64 `json:"weight"`
	Records int     `json:"records"`
	Tokens  int     `json:"tokens"`
	Terms   int     `json:"terms"`
}

// Sizes are the bytes of each part of the segment files. They add up to Total.
type Sizes struct {
	Total int `json:"total"`
	// Records are the stored records, compressed.
	Records int `json:"records"`
	// Postings include frequencies and positions.
	Postings int `json:"postings"`
	// Terms and Words are the dictionaries of stems and of words as written.
	Terms int `json:"terms"`
	Words int `json:"words"`
	// Norms are the length and norm of each zone of each record.
	Norms int `json:"norms"`
	// Columns hold whole values for filters, facets and sorts.
	Columns int `json:"columns"`
	IDs     int `json:"ids"`
	// Other is checksums, padding and tables of contents.
	Other int `json:"other"`
}

// Stats walks the term dictionary, once for each commit. Call it inside [Snapshot.Read].
func (s *Snapshot) Stats(ctx context.Context) (*Stats, error) {
	type key struct{}
	kept := memo.Get(&s.Derived, key{}, func() *Stats {
		if stats := s.countStats(ctx); ctx.Err() == nil {
			return stats
		}
		return nil
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	stats := *kept
	stats.Zones = slices.Clone(stats.Zones)
	return &stats, nil
}

func (s *Snapshot) countStats(ctx context.Context) *Stats {
	stats := &Stats{Records: s.Live, Segments: len(s.Segments), Zones: []ZoneStats{}}
	type zoneCount struct {
		ZoneStats
		lastTerm int
	}
	byName, byNumber := map[string]*zoneCount{}, make([][]*zoneCount, len(s.Segments))
	for i, segment := range s.Segments {
		stats.Deleted += segment.Len() - segment.Live
		stats.Bytes.add(segment)
		for zone := range segment.ZoneCount() {
			name, totals := segment.ZoneName(zone), segment.ZoneTotals(zone)
			if byName[name] == nil {
				byName[name] = &zoneCount{ZoneStats: ZoneStats{Name: name}}
			}
			z := byName[name]
			z.Records, z.Tokens = z.Records+totals.Records, z.Tokens+totals.Tokens
			byNumber[i] = append(byNumber[i], z)
		}
	}
	var zones []int
	for _, entries := range s.terms(ctx) {
		number := stats.Terms + 1
		for _, entry := range entries {
			zones = entry.appendLiveZones(zones[:0])
			for _, zone := range zones {
				if z := byNumber[entry.place][zone]; z.lastTerm != number {
					z.Terms, z.lastTerm, stats.Terms = z.Terms+1, number, number
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if z := byName[name].ZoneStats; z.Records > 0 {
			if weight := s.Schema.Fields[name].Weight; weight != nil {
				z.Weight = *weight
			}
			stats.Tokens, stats.Zones = stats.Tokens+z.Tokens, append(stats.Zones, z)
		}
	}
	return stats
}

// appendLiveZones opens the term's lists only in a segment with deletes, since
// that reads them from disk.
func (t *Term) appendLiveZones(dst []int) []int {
	if t.segment.Deleted == nil {
		for r := packed.Reader(t.lists); len(r) > 0; {
			zone, _, _ := r.Int(), r.Int(), r.Int()
			dst = append(dst, zone)
		}
		return dst
	}
	for list := range t.Lists() {
		if t.segment.hasLivePosting(&list) {
			dst = append(dst, list.Zone)
		}
	}
	return dst
}

func (s *Segment) hasLivePosting(l *List) bool {
	for b := range l.Blocks() {
		for doc := range l.Postings(&b) {
			if !s.Deleted.Has(doc) {
				return true
			}
		}
	}
	return false
}

func (b *Sizes) add(s *Segment) {
	b.Total += len(s.mapping.Bytes())
	b.Records += s.Stored.Data[1] + s.Stored.Firsts[1] + s.Stored.Offsets[1]
	b.Postings += s.Lists[1]
	b.Terms += s.Terms.Size()
	b.Words += s.Words.Size() + s.Reversed.Size()
	b.IDs += s.IDFilter[1]
	for _, z := range s.Zones {
		b.Norms += z.Rows[1] + z.Norms[1] + z.Lengths[1]
	}
	for _, c := range s.Columns {
		size := c.Values.Size() + c.Starts[1] + c.Docs[1] + c.Spellings[1] + c.Owners[1] + c.Rows[1] + c.Ends[1] + c.Ordinals[1] + c.Objects[1]
		if c.Name == idColumn {
			b.IDs += size
		} else {
			b.Columns += size
		}
	}
	b.Other = b.Total - b.Records - b.Postings - b.Terms - b.Words - b.Norms - b.Columns - b.IDs
}

// A termEntry is a term in the segment at some place in a snapshot.
type termEntry struct {
	Term
	place int
}

// terms yields every term in order, with its entries in order of segment. It
// ends early when ctx does.
func (s *Snapshot) terms(ctx context.Context) iter.Seq2[[]byte, []termEntry] {
	return func(yield func([]byte, []termEntry) bool) {
		cursors := make([]dict.Cursor, len(s.Segments))
		for i, segment := range s.Segments {
			cursors[i].Reset(segment.TermDictionary())
		}
		var entries []termEntry
		for text, places := range dict.Merge(cursors) {
			entries = entries[:0]
			for _, i := range places {
				entries = append(entries, termEntry{s.Segments[i].DecodeTerm(cursors[i].Payload), i})
			}
			if ctx.Err() != nil || !yield(text, entries) {
				return
			}
		}
	}
}
