package query_test

import (
	"errors"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/zonalsearch/zonal/query"
)

func FuzzParsePrintAndSearch(f *testing.F) {
	for _, c := range syntaxCases {
		f.Add(c.text, uint8(0))
	}
	for _, c := range syntaxMistakes {
		f.Add(c.text, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, match uint8) {
		q, err := query.Parse(text)
		if err != nil {
			if e, ok := errors.AsType[*query.Error](err); !ok || e.Position < 1 || e.Position > utf8.RuneCountInString(text)+1 {
				t.Fatalf("%q: the error has no position in the text: %v", text, err)
			}
			return
		}
		printed := q.String()
		if len(printed) > query.MaxLength {
			return
		}
		again, err := query.Parse(printed)
		if err != nil {
			t.Fatalf("%q prints as %q: %v", text, printed, err)
		}
		want, wantErr := searchSmallCatalog(t, query.Request{Query: q, Match: query.Match(match%5) - 1, NoRecords: true})
		got, gotErr := searchSmallCatalog(t, query.Request{Query: again, Match: query.Match(match%5) - 1, NoTotal: true, Explain: true})
		if _, isMistake := errors.AsType[*query.Error](wantErr); (wantErr == nil) != (gotErr == nil) || (wantErr != nil && !isMistake) {
			t.Fatalf("%q gives %v, and %q gives %v", text, wantErr, printed, gotErr)
		}
		if wantErr != nil {
			return
		}
		same := slices.EqualFunc(want.Hits, got.Hits, func(a, b query.Hit) bool { return a.ID == b.ID && a.Score == b.Score && a.Score >= 0 && a.Score <= 1 })
		if !same || want.Total != len(want.Hits) {
			t.Fatalf("%q finds %d: %v, and %q finds %v", text, want.Total, rankedIDs(want.Hits), printed, rankedIDs(got.Hits))
		}
	})
}
