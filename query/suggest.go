package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/zonalsearch/zonal/index"
	"github.com/zonalsearch/zonal/internal/window"
	"github.com/zonalsearch/zonal/zones"
)

// MaxSuggestions is the most completions that one call can ask for.
const MaxSuggestions = 100

// Suggest returns up to limit completions of text, 10 when limit is zero. Each is
// the text with its last word completed to a word that records hold, and some
// record holds all of its words.
func Suggest(ctx context.Context, snapshot *index.Snapshot, text string, limit int) ([]string, error) {
	if limit < 0 || limit > MaxSuggestions {
		return nil, mistake(0, "the limit of suggestions is from 0 to %d, not %d", MaxSuggestions, limit)
	}
	suggestions := []string{}
	err := withSearch(ctx, snapshot, func(s *search) error {
		suggestions = append(suggestions, s.suggest(strings.TrimSpace(text), cmp.Or(limit, defaultLimit))...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return suggestions, nil
}

func (s *search) suggest(typed string, limit int) (suggestions []string) {
	text, tokens, ignored := s.boundText(typed)
	if len(tokens) == 0 || ignored != nil {
		return nil
	}
	last := tokens[len(tokens)-1]
	head, holders := s.suggestionHead(text[:last.Start], tokens[:len(tokens)-1])
	if holders == noRecord {
		return nil
	}
	var words []completion
	if holders == everything {
		for c := range s.completions(bareWord(last)) {
			if words = append(words, c); len(words) == limit {
				break
			}
		}
	} else {
		words = s.completionsAmong(holders, tokens, limit)
	}
	for _, c := range words {
		suggestions = append(suggestions, head+c.word)
	}
	return suggestions
}

// suggestionHead returns the finished words, corrected and folded, and what holds them.
func (s *search) suggestionHead(text string, tokens []zones.Token) (head string, holders *node) {
	if len(tokens) == 0 {
		return "", everything
	}
	rules := s.textRules()
	holders = everything
	if slices.ContainsFunc(tokens, func(t zones.Token) bool { return zones.HasDigit(t.Word) || isCharacter(t.Word) || !s.isHeld(t.Term) }) {
		d := s.newDraft(text, tokens, false)
		if repairs := d.findRepairs(everything); len(repairs) > 0 {
			text, _ = applyRepairs(text, repairs)
			d = s.newDraft(text, s.snapshot.Analyzer.AppendTokens(nil, text), false)
		}
		d.loosen(d.findLoose())
		if slices.ContainsFunc(d.typed, func(t zones.Token) bool { return !rules.stopWords[t.Word] }) {
			holders = d.allClauses()
		}
	} else { // plain words that records hold need no rewriting
		for _, t := range tokens {
			if !rules.stopWords[t.Word] {
				holders = s.allOf(holders, s.phraseOf(0, t.Term))
			}
		}
	}
	spaced := strings.Map(func(r rune) rune { return pick(r < ' ' || (r >= 0x7f && r < 0xa0) || r == '\uFFFD', ' ', r) }, text)
	return s.snapshot.Analyzer.Fold(spaced) + pick(strings.HasSuffix(spaced, " "), " ", ""), holders
}

// completionsAmong returns the completions of the last token that records have
// together with the words before it, those that most of them have first.
func (s *search) completionsAmong(holders *node, tokens []zones.Token, limit int) (words []completion) {
	// Counting stops at plenty, and ties stay in order of how common the words are.
	const plenty, mostTried = 32, 1000
	type occupied struct {
		window int
		bits   *window.Bits
	}
	bySegment, isEmpty := make([][]occupied, len(s.snapshot.Segments)), true
	for i := range bySegment {
		s.enter(i)
		s.eachMatch(holders, func(w int, matches *window.Bits) bool {
			bySegment[i], isEmpty = append(bySegment[i], occupied{w, s.sets.New(*matches)}), false
			return true
		})
	}
	if isEmpty {
		return nil
	}
	before, tried, plentiful := tokens[:len(tokens)-1], 0, 0
	for c := range s.completions(bareWord(tokens[len(tokens)-1])) {
		if tried++; tried > mostTried || plentiful == limit || len(words) == 2*limit {
			break
		}
		if !isCharacter(c.word) && slices.ContainsFunc(before, func(t zones.Token) bool { return t.Term == c.term }) {
			continue
		}
		n := s.phraseOf(0, c.term)
		c.count = 0
		for i := 0; i < len(bySegment) && c.count < plenty; i++ {
			s.enter(i)
			m := s.open(n, false)
			for _, o := range bySegment[i] {
				if m.cost == 0 || c.count >= plenty {
					break
				}
				if len(m.anyZone) == 0 && m.words.head(o.window) == 0 {
					continue
				}
				if s.mask = *o.bits; m.keep(o.window, &s.mask, true) {
					c.count += s.mask.Count()
				}
			}
		}
		if c.count = min(c.count, pick(s.textRules().stopWords[c.word], 1, plenty)); c.count > 0 {
			words, plentiful = append(words, c), plentiful+c.count/plenty
		}
	}
	slices.SortStableFunc(words, func(a, b completion) int { return b.count - a.count })
	return words[:min(len(words), limit)]
}
