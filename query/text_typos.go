package query

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zonalsearch/zonal/internal/typo"
	"github.com/zonalsearch/zonal/zones"
)

// maxCorrected bounds the walks of the dictionary that one text can ask for.
const maxCorrected = 16

// editsAllowed returns how far a typed word may lie from its correction.
func editsAllowed(word string) int {
	const oneEditFrom, twoEditsFrom = 4, 8
	switch letters := utf8.RuneCountInString(word); {
	case letters < oneEditFrom || letters > maxFuzzyLetters || zones.HasDigit(word):
		return 0
	case letters < twoEditsFrom:
		return 1
	}
	return 2
}

// A guess is a word that the shopper may have meant.
type guess struct {
	word, term string
	// odds is the logarithm of how likely it is, up to a constant.
	odds float64
}

// findRepairs corrects the words that no record holds in any reading.
func (d *draft) findRepairs(within *node) (repairs []repair) {
	tried := 0
	for i := 0; i < len(d.slots) && tried < maxCorrected && !d.cancelled(); i++ {
		s := &d.slots[i]
		if s.role != roleWord || s.isSynonym || d.rules.stopWords[s.word] || d.isHeld(s.terms[0]) {
			continue
		}
		tried++
		if with := d.repairOf(i, within); with != "" {
			repairs = append(repairs, repair{d.typed[s.first].Start, d.typed[s.first].End, with})
		}
	}
	return repairs
}

func (d *draft) repairOf(slot int, within *node) string {
	// A word that a few records happen to have in two pieces is still a typo of a common one.
	const splitOdds, manySplits = -3.0, 100
	word := d.slots[slot].word
	respelt := min(d.count(d.holding(slot, false), manySplits), manySplits)
	isSplit := func(r reading) bool { return !r.covers(slot) || (r.kind == respelled && r.to == r.from+1) }
	if respelt == manySplits || (respelt > 0 && slices.ContainsFunc(d.readings, func(r reading) bool { return !isSplit(r) })) {
		return ""
	}
	guesses := d.guesses(word, d.slots[slot].terms[0])
	switch {
	case respelt > 0 && (len(guesses) == 0 || guesses[0].odds < math.Log(float64(respelt))+splitOdds):
		return ""
	case len(guesses) > 0:
		return d.inContext(slot, guesses, within)
	case d.isUnfinished(slot):
		if prefix := d.nearPrefix(word); prefix != "" {
			return prefix
		}
	}
	return d.pulledApart(word)
}

// guesses returns the likeliest corrections of a word, one for each term, best first.
func (s *search) guesses(word, term string) []guess {
	edits := editsAllowed(word)
	if edits == 0 {
		return nil
	}
	near := s.nearWords(word, 1)
	if edits > 1 && !slices.ContainsFunc(near, func(n nearWord) bool { return s.isCommon(n.term) }) {
		near = s.nearWords(word, edits)
	}
	if len(near) == 0 {
		near = s.nearStems(term)
	}
	for _, known := range s.textRules().synonymWords {
		if known.word[0] == word[0] && max(len(known.word)-len(word), len(word)-len(known.word)) <= edits && typo.Distance(word, known.word) <= edits {
			near = append(near, known)
		}
	}
	guesses := make([]guess, len(near))
	for i, n := range near {
		guesses[i] = guess{n.word, n.term, math.Log(float64(max(s.liveRecords(n.term, math.MaxInt), 1))) - slipCost(word, n.word)}
	}
	slices.SortFunc(guesses, func(a, b guess) int { return cmp.Or(cmp.Compare(b.odds, a.odds), strings.Compare(a.word, b.word)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(guesses, func(g guess) bool {
		isRepeat := seen[g.term]
		seen[g.term] = true
		return isRepeat
	})
}

// isCommon reports whether a word one edit away is too likely for the costly
// search at two edits to beat it. A rare one may be a record's own typo.
func (s *search) isCommon(term string) bool {
	enough := 1 + s.snapshot.Live/10_000
	return s.liveRecords(term, enough) >= enough
}

// nearStems finds "laptops" for "laptp": words whose stems lie one edit away.
func (s *search) nearStems(term string) (near []nearWord) {
	const shortestStem = 5
	if utf8.RuneCountInString(term) < shortestStem {
		return nil
	}
	for _, segment := range s.snapshot.Segments {
		s.wordCursor.Reset(segment.TermDictionary())
		for range typo.Near(&s.wordCursor, term, 1) {
			key := s.wordCursor.Key
			t := segment.DecodeTerm(s.wordCursor.Payload)
			for _, form := range t.Forms(key, nil) {
				if !zones.HasDigit(string(form)) && t.HasLiveForm(key, form) {
					near = append(near, nearWord{word: string(form), term: string(key)})
				}
			}
		}
	}
	return near
}

// nearPrefix returns the start of the commonest word that begins one edit from
// an unfinished word, and with the same letter.
func (s *search) nearPrefix(word string) string {
	if editsAllowed(word) == 0 {
		return ""
	}
	_, size := utf8.DecodeRuneInString(word)
	typed, best, most := []rune(word), "", 0
	var prefixes []string
	for _, c := range s.wordsFrom(word[:size]) {
		letters := []rune(c.word)
		for n := len(typed) - 1; n <= min(len(typed)+1, len(letters)); n++ {
			if prefix := string(letters[:n]); (letters[1] == typed[1] || letters[1] == typed[2] || letters[2] == typed[1] || letters[2] == typed[2]) &&
				!slices.Contains(prefixes, prefix) && typo.Distance(word, prefix) == 1 {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	for _, prefix := range prefixes {
		n := s.count(s.anyWord(reach{}, s.lexeme(lexeme{word: prefix, isPrefix: true})), math.MaxInt)
		if n > most || (n == most && n > 0 && cmp.Or(len(best)-len(prefix), strings.Compare(prefix, best)) < 0) {
			best, most = prefix, n
		}
	}
	return best
}

// inContext picks among the likeliest guesses, favouring one that records have
// with the rest of the request, and most of all beside a neighbouring word.
func (d *draft) inContext(slot int, guesses []guess, within *node) string {
	const contenders, withRestOdds, besideOdds = 4, 4.0, 3.0
	rest := []*node{within}
	for i, s := range d.slots {
		if i != slot && s.role == roleWord && d.isHeld(s.terms[0]) {
			rest = append(rest, s.own)
		}
	}
	best := guess{odds: math.Inf(-1)}
	for _, g := range guesses[:min(len(guesses), contenders)] {
		if len(guesses) == 1 || g.odds+withRestOdds+besideOdds <= best.odds {
			return cmp.Or(best.word, g.word)
		}
		if d.exists(d.allOf(append(rest, d.phraseOf(0, g.term))...)) {
			g.odds += withRestOdds
		}
		before := slot > 0 && d.slots[slot-1].role == roleWord
		after := slot+1 < len(d.slots) && d.slots[slot+1].role == roleWord
		if g.odds+besideOdds > best.odds && ((before && d.exists(d.phraseOf(0, d.slots[slot-1].terms[0], g.term))) ||
			(after && d.exists(d.phraseOf(0, g.term, d.slots[slot+1].terms[0])))) {
			g.odds += besideOdds
		}
		if g.odds > best.odds {
			best = g
		}
	}
	return best.word
}

var wordInCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL{4,}`) })

// pulledApart returns, with spaces, the words that were typed as one, though no
// record has them side by side. It returns "" if there are none.
func (d *draft) pulledApart(word string) string {
	const shortestPart = 3
	if len(word) > longestRespelled {
		return ""
	}
	if zones.HasDigit(word) || strings.Contains(word, ".") { // mirror18x20
		spaced := wordInCode().ReplaceAllStringFunc(word, func(part string) string { return pick(d.isHeld(d.termOf(part)), " "+part+" ", part) })
		parts := strings.Fields(strings.NewReplacer(" .", " ", ". ", " ").Replace(spaced))
		return pick(len(parts) > 1, strings.Join(parts, " "), "")
	}
	best, most := "", 0
	for at := range word {
		head, tail := word[:at], word[at:]
		if utf8.RuneCountInString(head) < shortestPart || utf8.RuneCountInString(tail) < shortestPart {
			continue
		}
		if first, second := d.termOf(head), d.termOf(tail); d.isWritten(first, head) && d.isHeld(second) {
			if n := d.count(d.allOf(d.phraseOf(0, first), d.phraseOf(0, second)), math.MaxInt); n > most {
				best, most = head+" "+tail, n
			}
		}
	}
	return best
}
