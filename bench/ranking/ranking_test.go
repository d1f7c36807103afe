// Package ranking times tuning, and the scoring models against each other.
package ranking

import (
	"io"
	"os"
	"slices"
	"testing"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/bench/internal/corpus"
	"github.com/zonalsearch/zonal/bench/workload"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
	"github.com/zonalsearch/zonal/relevance"
	"github.com/zonalsearch/zonal/weights"
)

func check(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

func load(b *testing.B, schema *zonal.Schema) *zonal.Index {
	source := loaders.Files(loaders.Options{}, corpus.File(b, "records.jsonl"))
	ix, err := zonal.Open(b.TempDir())
	check(b, err)
	b.Cleanup(func() { check(b, ix.Close()) })
	_, err = ix.LoadWith(b.Context(), source, zonal.LoadOptions{Schema: schema})
	check(b, err)
	check(b, ix.Compact(b.Context()))
	return ix
}

func read[T any](b *testing.B, name string, parse func(io.Reader, string) (T, error)) T {
	file, err := os.Open(corpus.File(b, name))
	check(b, err)
	content, err := parse(file, name)
	check(b, err)
	check(b, file.Close())
	return content
}

// BenchmarkTune needs a judged collection: a corpus that has qrels.tsv too.
func BenchmarkTune(b *testing.B) {
	if _, err := os.Stat(corpus.File(b, "qrels.tsv")); err != nil {
		b.Skip(err)
	}
	queries, judgements := read(b, "queries.jsonl", relevance.ReadQueries), read(b, "qrels.tsv", relevance.ReadJudgements)
	ix := load(b, nil)
	for b.Loop() {
		tuning, err := relevance.Tune(b.Context(), ix, queries, judgements, relevance.Options{Request: zonal.Request{Match: query.MatchAny}})
		check(b, err)
		b.ReportMetric(tuning.Before, "nDCG-before")
		b.ReportMetric(tuning.After, "nDCG-after")
	}
}

// BenchmarkModels runs the comparison's queries of the class "or" under each pruned model.
func BenchmarkModels(b *testing.B) {
	specs, err := workload.Read(corpus.File(b, "queries.jsonl"))
	check(b, err)
	if specs = slices.DeleteFunc(specs, func(s workload.Spec) bool { return s.Class != "or" }); len(specs) == 0 {
		b.Skip(`the corpus has no query of the class "or"`)
	}
	ix := load(b, workload.Schema)
	for _, model := range []weights.Model{weights.Blend, weights.BM25F} {
		b.Run(string(model), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				request := specs[i%len(specs)].Request()
				request.Ranking.Model = model
				_, err := ix.Search(b.Context(), request)
				check(b, err)
			}
		})
	}
}
