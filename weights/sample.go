package weights

// A Case is a query with all that is needed to score its candidates again under
// any [Setting].
type Case struct {
	Terms []Term
	// Candidates that tie keep this order.
	Candidates []Candidate
	// Ideal holds the grades of all its relevant records, best first.
	Ideal []int
}

// A Candidate is a record that a query matches.
type Candidate struct {
	Grade int
	// Lift multiplies the score, for what no setting changes.
	Lift float64
	// Postings are in order of term, then zone. Of several with the same term
	// and zone, the best counts.
	Postings []Posting
}

// A Posting is one way that a candidate holds a term in a zone.
type Posting struct {
	// Term is a place in the case's Terms, and Zone in the setting's Zones.
	Term, Zone        int32
	Frequency, Length int32
	InverseNorm       float32
	Factor            float64
}

// A Setting is the blend or BM25F with all of its numbers. Zones' shares follow
// from their weights, and need not be set.
type Setting struct {
	Formula Formula
	Zones   []Zone
	// Records counts those of the collection.
	Records int
}

// AppendScores appends the score of each candidate of a case.
func (s *Setting) AppendScores(dst []float64, c *Case) []float64 {
	return s.scorer().appendScores(dst, c)
}

// A rescorer scores cases under one setting.
type rescorer struct {
	Setting
	terms []Term
}

func (s *Setting) scorer() *rescorer {
	r := &rescorer{Setting: s.clone()}
	sum := 0.0
	for _, z := range r.Zones {
		sum += z.Weight
	}
	for i := 0; i < len(r.Zones) && sum > 0; i++ {
		r.Zones[i].Share = r.Zones[i].Weight / sum
	}
	return r
}

func (s *Setting) clone() Setting {
	return Setting{s.Formula, append([]Zone(nil), s.Zones...), s.Records}
}

func (r *rescorer) appendScores(dst []float64, c *Case) []float64 {
	f := &r.Formula
	r.terms = append(r.terms[:0], c.Terms...)
	f.Weigh(r.terms, r.Records)
	for _, candidate := range c.Candidates {
		var score, ofTerm, inZone float64
		postings := candidate.Postings
		for i := range postings {
			p := &postings[i]
			term := &r.terms[p.Term]
			if value := p.Factor * f.InZone(term, &r.Zones[p.Zone], int(p.Frequency), int(p.Length), p.InverseNorm); value > inZone {
				inZone = value
			}
			if i+1 == len(postings) || postings[i+1].Term != p.Term {
				score, ofTerm, inZone = score+f.OfTerm(term, ofTerm+inZone, nil), 0, 0
			} else if postings[i+1].Zone != p.Zone {
				ofTerm, inZone = ofTerm+inZone, 0
			}
		}
		dst = append(dst, candidate.Lift*f.Finish(score))
	}
	return dst
}
