// Package storefront times a shop's search page and its suggestions on the
// corpus in the folder ZONAL_CORPUS, or on the index of it in ZONAL_INDEX.
package storefront

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/bench/internal/corpus"
	"github.com/zonalsearch/zonal/bench/workload"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func openCorpus(b *testing.B) (*zonal.Index, []workload.Spec) {
	specs, err := workload.Read(corpus.File(b, "queries.jsonl"))
	check(b, err)
	loaded := os.Getenv("ZONAL_INDEX")
	ix, err := zonal.OpenWith(cmp.Or(loaded, b.TempDir()), zonal.Options{ReadOnly: loaded != ""})
	check(b, err)
	b.Cleanup(func() { check(b, ix.Close()) })
	if loaded == "" {
		file, err := os.Open(corpus.File(b, "records.jsonl"))
		check(b, err)
		_, err = ix.LoadWith(b.Context(), loaders.JSONLines(file), zonal.LoadOptions{Schema: workload.Schema})
		check(b, cmp.Or(err, file.Close(), ix.Compact(b.Context())))
	}
	return ix, slices.DeleteFunc(specs, func(s workload.Spec) bool { return s.Class != "filter" })
}

// timeEach reports on n calls, each by its quickest of the benchmark's passes.
func timeEach(b *testing.B, n int, call func(i int) error) {
	best := make([]time.Duration, n)
	for b.Loop() {
		for i := range best {
			start := time.Now()
			check(b, call(i))
			if took := time.Since(start); best[i] == 0 || took < best[i] {
				best[i] = took
			}
		}
	}
	slices.Sort(best)
	var sum time.Duration
	for _, took := range best {
		sum += took
	}
	b.ReportMetric(float64(n), "requests")
	b.ReportMetric(float64(sum.Microseconds())/float64(n), "mean-µs")
	b.ReportMetric(float64(best[n/2].Microseconds()), "p50-µs")
	b.ReportMetric(float64(best[n*99/100].Microseconds()), "p99-µs")
}

// withTypo swaps two letters in the middle of the longest word.
func withTypo(words []string) string {
	longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	letters := []rune(longest)
	middle := len(letters) / 2
	letters[middle-1], letters[middle] = letters[middle], letters[middle-1]
	return strings.Replace(strings.Join(words, " "), longest, string(letters), 1)
}

func BenchmarkStorefront(b *testing.B) {
	ix, specs := openCorpus(b)
	b.Run("page", func(b *testing.B) {
		timeEach(b, len(specs), func(i int) error {
			_, err := ix.Search(b.Context(), zonal.Request{
				Text: withTypo(specs[i].Words), Query: query.Between("size", specs[i].Min, specs[i].Max),
				Facets: []string{"section", "tags"}, Highlight: true,
			})
			return err
		})
	})
	var keystrokes []string
	for _, spec := range specs {
		text := strings.Join(spec.Words, " ")
		for end := range len(text) {
			keystrokes = append(keystrokes, text[:end+1])
		}
	}
	b.Run("suggest", func(b *testing.B) {
		timeEach(b, len(keystrokes), func(i int) error {
			_, err := ix.Suggest(b.Context(), keystrokes[i], 10)
			return err
		})
	})
}
