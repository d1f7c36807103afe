package query

// textChoices are the decisions about Text that a cursor carries to later pages.
type textChoices struct{}

// compileText returns what the request's Text matches, and adds its scoring
// terms. within is what its Query matches.
func (s *search) compileText(r *Request, within *node, result *Result) *node {
	var words []*node
	for _, token := range s.snapshot.Analyzer.AppendTokens(nil, r.Text) {
		l := s.lexeme(lexeme{term: token.Term})
		n := s.anyWord(reach{}, l)
		s.addTerm(term{token.Term, reach{}, s.variants.Copy(variant{lexeme: l, factor: 1}), n}, 1)
		n.variants = 1
		words = append(words, n)
	}
	if r.Match == 0 || len(words) == 0 {
		return s.allOf(words...)
	}
	return s.atLeast(r.Match.of(len(words)), words...)
}
