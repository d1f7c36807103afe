package query

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// A cursor is the place of a page's last hit, with the statistics that scored it.
// Later pages score with the same ones, so that records keep their order while
// others are written. It names no segment, and so works on any copy of the index.
type cursor struct {
	// Request is a hash of what decides the order.
	Request uint32 `json:"q"`
	// Pins counts the pins that have had their turn. Keys is nil among them.
	Pins int      `json:"p,omitempty"`
	Keys [][]byte `json:"k,omitempty"`

	Records     int                `json:"n,omitempty"`
	Holders     []int              `json:"d,omitempty"`
	WeightSum   float64            `json:"w,omitempty"`
	MeanLengths map[string]float64 `json:"l,omitempty"`
	Origins     []float64          `json:"o,omitempty"`
	Text        *textChoices       `json:"t,omitempty"`
	Boosts      map[string]float64 `json:"b,omitempty"`
}

const maxCursorBytes = 1 << 20

var errBadCursor = &Error{Cause: "the cursor is not the Next of a page of this search"}

func (s *search) readCursor(text string) error {
	if text == "" {
		return nil
	}
	if len(text) > maxCursorBytes {
		return errBadCursor
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &s.resumed) != nil || !s.resumed.isPlausible() {
		return errBadCursor
	}
	return nil
}

// isPlausible reports whether the statistics, which anyone can forge, give finite scores.
func (c *cursor) isPlausible() bool {
	for _, mean := range c.MeanLengths {
		if mean < 1e-10 || mean > 1e10 {
			return false
		}
	}
	return c.Pins >= 0 && c.Records >= 0 && c.WeightSum >= 0 && !slices.ContainsFunc(c.Holders, func(n int) bool { return n < 0 })
}

// checkCursor holds the cursor to the compiled request.
func (s *search) checkCursor(r *Request) error {
	c := &s.resumed
	if r.After == "" {
		return nil
	}
	if c.Request != s.fingerprint(r) || (c.Keys != nil && len(c.Keys) != len(s.order)) {
		return errBadCursor
	}
	for name := range s.snapshot.Schema.Fields {
		const mostGrowth = 1e6 // of a saved weight since the first page
		if c.WeightSum > 0 && s.zoneWeight(name) > mostGrowth*c.WeightSum {
			return errBadCursor
		}
	}
	for i, key := range c.Keys {
		if !s.order[i].isColumn() && len(key) != 8 && (key != nil || s.order[i].byScore) {
			return errBadCursor
		}
	}
	return nil
}

func (s *search) fingerprint(r *Request) uint32 {
	s.key = append(s.key[:0], r.Text...)
	for _, ids := range [...][]string{r.Like, r.Feedback.Relevant, r.Feedback.Irrelevant} {
		s.key = append(append(s.key, strings.Join(ids, "\x00")...), byte(r.Feedback.Top))
	}
	for _, k := range s.order {
		s.key = append(append(s.key, k.field.name...), pick(k.descending, "<", ">")...)
		if k.from != nil {
			s.key = appendFloats(s.key, k.from.Lat, k.from.Lon)
		}
	}
	for _, g := range s.signals {
		s.key = appendFloats(append(s.key, g.key.field.name...), g.weight, g.half)
	}
	for _, id := range r.Pin {
		s.key = append(append(s.key, id...), 0)
	}
	ranking := &r.Ranking
	for _, name := range [...]string{r.Group, string(ranking.Model), string(ranking.TF), string(ranking.IDF), string(ranking.Similarity)} {
		s.key = append(s.key, name...)
	}
	s.key = appendFloats(s.key, s.formula.Blend, s.formula.Saturation)
	var settings uint64 // a sum, as a map has no order
	for _, byZone := range [...]map[string]float64{ranking.Weights, ranking.LengthNorms} {
		for name, value := range byZone {
			settings += xxh3.HashStringSeed(name, math.Float64bits(value))
		}
	}
	s.key = binary.LittleEndian.AppendUint64(s.key, settings)
	if r.Text == "" { // what Text scores may change with the records
		for _, t := range s.terms {
			s.key = append(s.key, t.label...)
		}
	}
	return uint32(xxh3.Hash(s.key))
}

func appendFloats(dst []byte, values ...float64) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(v))
	}
	return dst
}

func (s *search) writeCursor(r *Request, last *found) (string, error) {
	if s.formula.NeedsLength() && !s.order[0].byScore { // later pages may score zones that this one has not
		for i := range s.snapshot.Segments {
			s.enter(i)
			s.openScorer()
		}
	}
	c := &s.issued
	*c = cursor{Request: s.fingerprint(r), Pins: len(r.Pin), Keys: last.keys, Text: s.textChoices, Boosts: s.boosts}
	if last.pin > 0 {
		c.Pins, c.Keys = last.pin, nil
	}
	if s.isScored() {
		c.Records, c.WeightSum, c.MeanLengths, c.Holders = s.records, s.zoneWeights.sum, s.zoneWeights.meanLengths, s.ints.Make(len(s.terms))
	}
	for i, t := range s.weighed {
		c.Holders[i] = t.Holders
	}
	for _, g := range s.signals {
		c.Origins = append(c.Origins, g.origin)
	}
	data, err := json.Marshal(c)
	return base64.RawURLEncoding.EncodeToString(data), err
}
