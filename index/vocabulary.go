package index

import (
	"github.com/zonalsearch/zonal/zones"
)

// A vocabulary numbers words and terms, and remembers the analysis of each run
// of text between white space, which is far slower than looking it up.
type vocabulary struct {
	analyzer *zones.Analyzer
	runs     map[string]runWords
	spill    []uint32 // the words of runs that have several
	numbers  map[string]uint32
	termOf   map[string]uint32
	words    []vocabularyWord
	terms    []vocabularyTerm
	tokens   []zones.Token
}

// runWords holds a run's only word, or the place of its words in spill.
type runWords struct{ first, count uint32 }

type vocabularyWord struct{ term, form uint32 }

type vocabularyTerm struct {
	text  string
	forms []string
}

// The vocabulary starts over between segments once it is this large.
const maxVocabulary = 200_000

func newVocabulary(analyzer *zones.Analyzer) *vocabulary {
	return &vocabulary{analyzer: analyzer, runs: map[string]runWords{}, numbers: map[string]uint32{}, termOf: map[string]uint32{}}
}

// appendWords appends the number of each word of a text.
func (v *vocabulary) appendWords(dst []uint32, text []byte) []uint32 {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && text[end] > ' ' {
			end++
		}
		if end == start {
			continue
		}
		run, ok := v.runs[string(text[start:end])]
		if !ok {
			run = v.analyse(string(text[start:end]))
		}
		if run.count == 1 {
			dst = append(dst, run.first)
		} else {
			dst = append(dst, v.spill[run.first:run.first+run.count]...)
		}
		start = end
	}
	return dst
}

func (v *vocabulary) analyse(text string) runWords {
	v.tokens = v.analyzer.AppendTokens(v.tokens[:0], text)
	run := runWords{uint32(len(v.spill)), uint32(len(v.tokens))}
	if run.count == 1 {
		run.first = v.number(v.tokens[0])
	} else {
		for _, token := range v.tokens {
			v.spill = append(v.spill, v.number(token))
		}
	}
	v.runs[text] = run
	return run
}

func (v *vocabulary) number(token zones.Token) uint32 {
	number, ok := v.numbers[token.Word]
	if ok {
		return number
	}
	term, ok := v.termOf[token.Term]
	if !ok {
		term = uint32(len(v.terms))
		v.termOf[token.Term], v.terms = term, append(v.terms, vocabularyTerm{text: token.Term})
	}
	number = uint32(len(v.words))
	v.numbers[token.Word], v.words = number, append(v.words, vocabularyWord{term, uint32(len(v.terms[term].forms))})
	v.terms[term].forms = append(v.terms[term].forms, token.Word)
	return number
}
