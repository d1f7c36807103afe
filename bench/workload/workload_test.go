package workload_test

import (
	"os"
	"slices"
	"testing"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/bench/internal/corpus"
	"github.com/zonalsearch/zonal/bench/workload"
	"github.com/zonalsearch/zonal/loaders"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		if err != nil {
			tb.Helper()
			tb.Fatal(err)
		}
		return value
	}
}

func open(b *testing.B, path string) *zonal.Index {
	ix := must(zonal.Open(path))(b)
	b.Cleanup(func() { must(0, ix.Close())(b) })
	return ix
}

func load(b *testing.B) *zonal.Index {
	source := loaders.Files(loaders.Options{}, corpus.File(b, "records.jsonl"))
	ix := open(b, b.TempDir())
	must(ix.LoadWith(b.Context(), source, zonal.LoadOptions{Schema: workload.Schema}))(b)
	return ix
}

// compacted returns the index at ZONAL_INDEX, or else loads and compacts the corpus.
func compacted(b *testing.B) *zonal.Index {
	if path := os.Getenv("ZONAL_INDEX"); path != "" {
		return open(b, path)
	}
	ix := load(b)
	must(0, ix.Compact(b.Context()))(b)
	return ix
}

func specs(b *testing.B) (classes []string, byClass map[string][]workload.Spec) {
	byClass = map[string][]workload.Spec{}
	for _, spec := range must(workload.Read(corpus.File(b, "queries.jsonl")))(b) {
		if byClass[spec.Class] = append(byClass[spec.Class], spec); !slices.Contains(classes, spec.Class) {
			classes = append(classes, spec.Class)
		}
	}
	return classes, byClass
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b)
	}
}

func BenchmarkClasses(b *testing.B) {
	classes, byClass := specs(b)
	ix := compacted(b)
	for _, class := range classes {
		b.Run(class, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				must(ix.Search(b.Context(), byClass[class][i%len(byClass[class])].Request()))(b)
			}
		})
	}
}
