package query

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/zonalsearch/zonal/weights"
)

// Limits on a request.
const (
	MaxPageDepth  = 10_000 // Offset + Limit; cursors go deeper
	MaxFacetLimit = 100_000
	MaxFacets     = 100
	MaxPins       = 1000
	maxSortKeys   = 16 // and as many signals
)

// A Request asks for one page of results. The zero value asks for the first ten
// of all records.
type Request struct {
	// Query and Text are joined by AND. Text is what a shopper typed: it has no
	// syntax and never fails.
	Query Query  `json:"query,omitzero"`
	Text  string `json:"text,omitempty"`
	// Typing takes the last word of Text as a prefix.
	Typing bool  `json:"typing,omitempty"`
	Match  Match `json:"match,omitempty"`

	// Like scores by resemblance to the records with these ids, and leaves them out.
	Like     []string `json:"like,omitempty"`
	Feedback Feedback `json:"feedback,omitzero"`

	// Select keeps the records that have, in each field named, any of the whole
	// values given. "10..20" is a range of numbers or dates, without its upper end.
	Select map[string][]string `json:"select,omitempty"`
	// Facets names the fields to count. A field's own selection does not narrow
	// its counts.
	Facets       []string         `json:"facets,omitempty"`
	FacetOptions map[string]Facet `json:"facet_options,omitempty"`

	// Sort is by score when empty. Ties are in order of id.
	Sort []Sort `json:"sort,omitempty"`
	// Group gives one hit for each value of a field; totals and facets count groups.
	Group string `json:"group,omitempty"`
	// Limit is 10 when zero.
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
	// After is the Next of the page before.
	After string `json:"after,omitempty"`

	Ranking weights.Ranking `json:"ranking,omitzero"`
	Signals []Signal        `json:"signals,omitempty"`
	// Pin puts records first, in this order. They need not match Text, but must
	// pass Query and Select.
	Pin []string `json:"pin,omitempty"`

	// Fields limits each hit's record to some dotted names.
	Fields    []string `json:"fields,omitempty"`
	Highlight bool     `json:"highlight,omitempty"`
	Explain   bool     `json:"explain,omitempty"`
	// What a request leaves out, it does not pay for.
	NoTotal   bool `json:"no_total,omitempty"`
	NoHits    bool `json:"no_hits,omitempty"`
	NoRecords bool `json:"no_records,omitempty"`
}

// Match says how many plain words a record must hold: a number, [MatchAny] or
// [MatchAll]. When zero, a Query takes any word, and Text all that it can.
type Match int

// The named values of a [Match].
const (
	MatchAny Match = 1
	MatchAll Match = -1
)

// MarshalText writes "any", "all" or a number, and nothing for zero.
func (m Match) MarshalText() ([]byte, error) {
	if m == 0 {
		return []byte{}, nil
	}
	return []byte(pick(m == MatchAny, "any", pick(m == MatchAll, "all", strconv.Itoa(int(m))))), nil
}

// UnmarshalText reads "any", "all" or a number.
func (m *Match) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	switch {
	case strings.EqualFold(string(text), "any"):
		*m = MatchAny
	case strings.EqualFold(string(text), "all"):
		*m = MatchAll
	case err == nil && n > 0:
		*m = Match(n)
	case len(text) > 0:
		return mistake(0, "match is any, all or a number from 1, not %q", text)
	}
	return nil
}

// UnmarshalJSON reads a string or a number.
func (m *Match) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return m.UnmarshalText([]byte(strings.Trim(string(text), `"`)))
}

// of returns how many of n words must hold.
func (m Match) of(n int) int {
	if m == MatchAll {
		return n
	}
	return min(max(int(m), 1), n)
}

// ScoreField is the name by which a [Sort] means the score, best first.
const ScoreField = "_score"

// A Sort is one key of an order. Records that lack the field come last. As text
// it is "price", "price:desc", "_score" or "store:near(48.1, 11.6)".
type Sort struct {
	Field      string
	Descending bool
	// From makes the key the distance from a point.
	From *Point
}

// MarshalText writes the sort as text.
func (s Sort) MarshalText() ([]byte, error) {
	text := []byte(s.Field)
	if s.From != nil {
		text = fmt.Appendf(text, ":near(%v, %v)", s.From.Lat, s.From.Lon)
	}
	return append(text, pick(s.Descending, ":desc", "")...), nil
}

// UnmarshalText reads a sort from text.
func (s *Sort) UnmarshalText(text []byte) error {
	*s = Sort{Field: string(text)}
	if colon := strings.LastIndexByte(s.Field, ':'); colon >= 0 {
		if direction := strings.ToLower(s.Field[colon+1:]); direction == "asc" || direction == "desc" {
			if s.Field, s.Descending = s.Field[:colon], direction == "desc"; s.Field == ScoreField && !s.Descending {
				return mistake(0, "sort %q: the score sorts only best first", text)
			}
		}
	}
	if field, arguments, isDistance := strings.Cut(s.Field, ":near("); isDistance {
		point, ok := parsePoint(strings.TrimSuffix(arguments, ")"))
		if !ok {
			return mistake(0, "sort %q: write %s:near(latitude, longitude)", text, field)
		}
		s.Field, s.From = field, &point
	}
	return nil
}

// A Facet tunes the counts of one field.
type Facet struct {
	// Limit is the most values to return, commonest first: 100 when zero. In a
	// tree it holds for each level. Selected values come in addition.
	Limit int `json:"limit,omitempty"`
	// Ranges counts ranges such as "..10", "10..20" and "20..", in place of values.
	Ranges []string `json:"ranges,omitempty"`
	// Separator makes a tree of paths such as "Audio > Headphones". Selecting a
	// path then selects everything below it.
	Separator string `json:"separator,omitempty"`
	// Search keeps the values in which a word starts with this text.
	Search string `json:"search,omitempty"`
}

// A Signal lifts records by a value s from 0 to 1: the score is multiplied by
// (1 + Σ weight·s) / (1 + Σ weight). A number x gives ln(1+x) / ln(1+greatest),
// or with Half, x / (x+Half). A date or point gives Half / (Half + its age or
// distance). Without words to score, signals alone rank.
type Signal struct {
	Field string `json:"field"`
	// Weight is 1 when zero.
	Weight float64 `json:"weight,omitempty"`
	// Half is where s is one half: a number, an age in h or d ("30d" by default),
	// or a distance in m, km or mi ("10km" by default).
	Half string `json:"half,omitempty"`
	// From is the point that distances are measured from.
	From *Point `json:"from,omitempty"`
	// Now is the instant that ages are measured from; the present when zero.
	Now time.Time `json:"now,omitzero"`
}
