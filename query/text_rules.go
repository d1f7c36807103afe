package query

import (
	"maps"
	"slices"
	"strings"

	"github.com/zonalsearch/zonal/internal/memo"
	"github.com/zonalsearch/zonal/zones"
)

// stopWords are the languages' own lists: words that shape a sentence or a
// question, and that seldom name a thing.
var stopWords = map[string]string{
	"english": `a an the and or but nor of for to in on at by with from into onto about as than that this these those
		is are was were be been being am do does did has have had having will would shall should could may might must
		i me my we our you your he his she her it its they them their there here not if so such any some also
		what which who whom whose when where why how whether anyone anything`,
	"danish":     "en et den det de og eller af for til i på med fra om som er",
	"dutch":      "de het een en of van voor naar in op met uit aan bij te is",
	"finnish":    "ja tai sekä on ei se että kanssa",
	"french":     "le la les un une des du de et ou à au aux en dans sur pour par avec est",
	"german":     "der die das den dem des ein eine einen einem einer und oder von vom für zu zum zur in im an am auf aus mit bei ist",
	"hungarian":  "a az egy és vagy is hogy",
	"irish":      "an na agus nó ar ag le do de i",
	"italian":    "il lo la i gli le un uno una e o di del della dei delle a al alla da in con su per",
	"norwegian":  "en ei et den det de og eller av for til i på med fra om som er",
	"portuguese": "o a os as um uma e ou de do da dos das em no na para por com",
	"romanian":   "un o și sau de la în pe cu din pentru",
	"russian":    "и или в во на с со для из по от к о у за",
	"spanish":    "el la los las un una unos unas y o de del a al en para por con",
	"swedish":    "en ett den det de och eller av för till i på med från om som är",
	"turkish":    "ve veya ile için bir bu da de",
	"arabic":     "في من على إلى عن مع و أو",
}

// textRules are a schema's stop words and synonyms, analysed.
type textRules struct {
	stopWords map[string]bool
	// synonyms are filed under the first term of what is typed.
	synonyms map[string][]synonym
	// synonymWords are the words of what is typed, in order, for typos to find.
	synonymWords []nearWord
}

type synonym struct {
	typed []string
	finds [][]string
}

func (s *search) textRules() *textRules {
	type key struct{}
	return memo.Get(&s.snapshot.Derived, key{}, func() *textRules {
		schema, analyzer := s.snapshot.Schema, s.snapshot.Analyzer
		rules := &textRules{stopWords: map[string]bool{}, synonyms: map[string][]synonym{}}
		list := stopWords[s.language()]
		if schema.StopWords != nil {
			list = strings.Join(schema.StopWords, " ")
		}
		for _, t := range analyzer.AppendTokens(nil, list) {
			rules.stopWords[t.Word] = true
		}
		for _, group := range schema.Synonyms {
			rules.addSynonyms(analyzer, group, group)
		}
		for _, typed := range slices.Sorted(maps.Keys(schema.OneWaySynonyms)) {
			rules.addSynonyms(analyzer, []string{typed}, schema.OneWaySynonyms[typed])
		}
		slices.SortFunc(rules.synonymWords, func(a, b nearWord) int { return strings.Compare(a.word, b.word) })
		rules.synonymWords = slices.Compact(rules.synonymWords)
		return rules
	})
}

func (r *textRules) addSynonyms(analyzer *zones.Analyzer, typed, finds []string) {
	var found [][]string
	for _, text := range finds {
		if terms := termsOf(analyzer.AppendTokens(nil, text)); len(terms) > 0 {
			found = append(found, terms)
		}
	}
	for _, text := range typed {
		tokens := analyzer.AppendTokens(nil, text)
		if len(tokens) > 0 {
			r.synonyms[tokens[0].Term] = append(r.synonyms[tokens[0].Term], synonym{termsOf(tokens), found})
		}
		if len(tokens) == 1 {
			r.synonymWords = append(r.synonymWords, nearWord{word: tokens[0].Word, term: tokens[0].Term})
		}
	}
}

func termsOf(tokens []zones.Token) []string {
	terms := make([]string, len(tokens))
	for i, t := range tokens {
		terms[i] = t.Term
	}
	return terms
}

func (d *draft) readSynonyms() {
	for first, token := range d.typed {
		for _, rule := range d.rules.synonyms[token.Term] {
			end := first + len(rule.typed)
			if end > len(d.typed) || !slices.EqualFunc(d.typed[first:end], rule.typed, func(t zones.Token, term string) bool { return t.Term == term }) {
				continue
			}
			from := slices.IndexFunc(d.slots, func(s textSlot) bool { return s.last >= first })
			to := from
			for ; to < len(d.slots) && d.slots[to].first < end; to++ {
				d.slots[to].isSynonym = true
			}
			for _, terms := range rule.finds {
				if !slices.Equal(terms, rule.typed) {
					d.readTerms(synonymous, from, to, 0, terms...)
				}
			}
		}
	}
}
