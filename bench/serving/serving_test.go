// Package serving measures what the HTTP handler adds to a search.
package serving

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/bench/internal/corpus"
	"github.com/zonalsearch/zonal/bench/workload"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/server"
)

func check(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkSearch runs the queries of class "or", each for ten whole records.
func BenchmarkSearch(b *testing.B) {
	ix, err := zonal.Open(b.TempDir())
	check(b, err)
	b.Cleanup(func() { check(b, ix.Close()) })
	_, err = ix.LoadWith(b.Context(), loaders.Files(loaders.Options{}, corpus.File(b, "records.jsonl")), zonal.LoadOptions{Schema: workload.Schema})
	check(b, err)
	check(b, ix.Compact(b.Context()))
	specs, err := workload.Read(corpus.File(b, "queries.jsonl"))
	check(b, err)
	var requests []zonal.Request
	var bodies [][]byte
	for _, spec := range specs {
		if request := spec.Request(); spec.Class == "or" {
			request.NoRecords = false
			body, err := json.Marshal(request)
			check(b, err)
			requests, bodies = append(requests, request), append(bodies, body)
		}
	}
	b.Run("library", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, err := ix.Search(b.Context(), requests[i%len(requests)])
			check(b, err)
		}
	})
	b.Run("handler", func(b *testing.B) {
		handler, err := server.New(ix, server.Options{})
		check(b, err)
		for i := 0; b.Loop(); i++ {
			request, err := http.NewRequest("POST", "http://localhost/search", bytes.NewReader(bodies[i%len(bodies)]))
			check(b, err)
			response := new(httptest.ResponseRecorder)
			if handler.ServeHTTP(response, request); response.Code != http.StatusOK {
				b.Fatal(response.Code)
			}
		}
	})
}
