package query

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/zonalsearch/zonal/weights"
)

// Limits on feedback.
const (
	MaxFeedbackRecords = 100 // in Like and Feedback together
	MaxFeedbackTerms   = 200
)

const defaultFeedbackTerms = 20

// Feedback moves a query towards some records and away from others, by Rocchio's
// method, and adds the heaviest of their terms to it.
type Feedback struct {
	// Relevant and Irrelevant are the ids of records that a user has marked.
	Relevant   []string `json:"relevant,omitempty"`
	Irrelevant []string `json:"irrelevant,omitempty"`
	// Top takes that many of the best hits without feedback as relevant too.
	Top int `json:"top,omitempty"`
	// Terms is the most terms to add, for Like as well: 20 when zero.
	Terms int `json:"terms,omitempty"`
}

// compileFeedback adds the terms that Like and Feedback bring, and changes what
// matches. c has the request's Query in pinnedUnselected, and its Text too in unselected.
func (s *search) compileFeedback(r *Request, c *conditions, result *Result) (err error) {
	f := &r.Feedback
	switch marked := len(r.Like) + len(f.Relevant) + len(f.Irrelevant); {
	case f.Top < 0 || f.Top > MaxFeedbackRecords-marked:
		return mistake(0, "like and feedback take from 0 to %d records in all", MaxFeedbackRecords)
	case f.Terms < 0 || f.Terms > MaxFeedbackTerms:
		return mistake(0, "feedback adds from 1 to %d terms, not %d", MaxFeedbackTerms, f.Terms)
	case marked+f.Top == 0:
		return nil
	}
	if s.boosts = s.resumed.Boosts; r.After == "" {
		if s.boosts, err = s.feedbackBoosts(r); err != nil {
			return err
		}
	} else if len(s.boosts) > MaxFeedbackTerms+len(s.terms) {
		return errBadCursor
	}
	hadWords := r.Text != "" || len(s.terms) > 0
	added, err := s.applyBoosts(result)
	if err != nil {
		return err
	}
	switch mayWiden := r.Match == 0 || r.Match == MatchAny; {
	case len(r.Like) > 0:
		others, err := s.compile(new(Not(Equal(cmp.Or(s.snapshot.Schema.ID, idField), r.Like...))), setting{boost: 1})
		if err != nil {
			return err
		}
		if c.unselected = s.allOf(c.unselected, others); !hadWords {
			c.unselected = s.allOf(c.unselected, added)
		}
	case !hadWords && len(f.Relevant)+f.Top > 0:
		c.unselected = s.allOf(c.unselected, added)
	case mayWiden && r.Text != "":
		c.unselected = s.anyOf(c.unselected, s.allOf(c.pinnedUnselected, added))
	case mayWiden && isPlainWords(&r.Query):
		c.unselected = s.anyOf(c.unselected, added)
	}
	return nil
}

func isPlainWords(q *Query) bool {
	return isPlain(q) || (q.Op == OpSequence && !slices.ContainsFunc(q.Children, func(c Query) bool { return !isPlain(&c) }))
}

// feedbackBoosts returns what to add to the boost of each term, old or new.
func (s *search) feedbackBoosts(r *Request) (weights.Vector, error) {
	f := &r.Feedback
	relevantIDs := slices.Concat(r.Like, f.Relevant)
	if f.Top > 0 {
		top, err := Search(s.ctx, s.snapshot, &Request{
			Query: r.Query, Text: r.Text, Typing: r.Typing, Match: r.Match, Ranking: r.Ranking, Signals: r.Signals,
			Limit: f.Top, NoTotal: true, NoRecords: true,
		})
		if err != nil {
			return nil, err
		}
		for _, hit := range top.Hits {
			if hit.Score > 0 && !slices.Contains(f.Irrelevant, hit.ID) {
				relevantIDs = append(relevantIDs, hit.ID)
			}
		}
	}
	holders := map[string]int{}
	relevant, relevantErr := s.recordVectors(relevantIDs, holders)
	irrelevant, irrelevantErr := s.recordVectors(f.Irrelevant, holders)
	if err := cmp.Or(relevantErr, irrelevantErr); err != nil {
		return nil, err
	}
	// A boost multiplies idf, and the shift is meant for the query's unit vector.
	shift, scale, room := weights.Rocchio(relevant, irrelevant), s.queryNorm(), cmp.Or(f.Terms, defaultFeedbackTerms)
	boosts, known := weights.Vector{}, s.plainTerms()
	for _, text := range shift.Terms() {
		boost := shift[text] * scale / weights.IDFDefault.Of(holders[text], s.snapshot.Live)
		if i, ok := known[text]; ok {
			boosts[text] = boost / weights.LogTF(s.weighed[i].Count)
		} else if boost > 0 && room > 0 && holders[text] > countHolding(relevant, text) { // or it could find nothing new
			boosts[text], room = boost, room-1
		}
	}
	return boosts, nil
}

func (s *search) recordVectors(ids []string, holders map[string]int) (vectors []weights.Vector, err error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		frequencies, ok := s.recordFrequencies(id)
		if !ok {
			return nil, mistake(0, "no record has the id %.100q, which like or feedback names", id)
		}
		vectors = append(vectors, s.vector(frequencies, holders))
	}
	return vectors, nil
}

func countHolding(vectors []weights.Vector, text string) (n int) {
	for _, v := range vectors {
		if v[text] > 0 {
			n++
		}
	}
	return n
}

// queryNorm returns the length of the query's vector, or 1 if it has none.
func (s *search) queryNorm() float64 {
	squares := 0.0
	for i, t := range s.terms {
		weight := s.weighed[i].Boost * weights.LogTF(s.weighed[i].Count) * weights.IDFDefault.Of(s.holders(t.rarity), s.snapshot.Live)
		squares += weight * weight
	}
	return cmp.Or(math.Sqrt(squares), 1)
}

// plainTerms returns the place in the plan of each term that is first of all one
// stem in any zone.
func (s *search) plainTerms() map[string]int {
	places := map[string]int{}
	for i, t := range slices.Backward(s.terms) {
		if len(t.variants) > 0 && t.reach == (reach{}) && t.variants[0].gate == nil {
			places[s.lexemes[t.variants[0].lexeme].term] = i
		}
	}
	return places
}

// applyBoosts changes the plan, and returns what matches any of its new terms. They
// are looked up as they are: a stem that was analysed again might change.
func (s *search) applyBoosts(result *Result) (*node, error) {
	known := s.plainTerms()
	var added []*node
	for _, text := range slices.Sorted(maps.Keys(s.boosts)) {
		boost := s.boosts[text]
		i, isKnown := known[text]
		switch {
		case math.Abs(boost) > 1e60 || (boost <= 0 && !isKnown):
			return nil, errBadCursor
		case isKnown:
			s.weighed[i].Boost = max(s.weighed[i].Boost+boost, 0)
			continue
		}
		l := s.lexeme(lexeme{term: text})
		n := s.anyWord(reach{}, l)
		s.addTerm(term{label: text, variants: s.variants.Copy(variant{lexeme: l, factor: 1}), rarity: n}, boost)
		n.variants = 1
		added, result.Expansion = append(added, n), append(result.Expansion, text)
	}
	slices.SortStableFunc(result.Expansion, func(a, b string) int { return cmp.Compare(s.boosts[b], s.boosts[a]) })
	return s.anyOf(added...), nil
}
