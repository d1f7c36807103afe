// Command shop is a small shop backend on Zonal. It loads a catalog into memory,
// and answers on loopback:
//
//	GET /search?q=headphones&brand=Sonvale&max=300&after=CURSOR
//	PUT /products/ID/price with a number as the body
//
// Run it with: go run ./examples/shop testdata/shop.jsonl
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
)

// Product has the fields that this shop shows. The records may have more.
type Product struct {
	ID    string  `json:"id"`
	Title string  `json:"title"`
	Brand string  `json:"brand"`
	Price float64 `json:"price"`
}

// Page is what the storefront gets.
type Page struct {
	Total      int                `json:"total"`
	Products   []Product          `json:"products"`
	Brands     []query.FacetValue `json:"brands"`
	DidYouMean string             `json:"did_you_mean,omitempty"`
	Next       string             `json:"next,omitempty"`
}

type shop struct{ ix *zonal.Index }

func main() {
	s, err := newShop(context.Background(), os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	log.Print("listening on http://localhost:8080")
	log.Fatal(http.ListenAndServe("localhost:8080", s.routes()))
}

func newShop(ctx context.Context, files ...string) (*shop, error) {
	ix := zonal.InMemory() // or zonal.Open("catalog.zonal"), to keep it on disk
	_, err := ix.Load(ctx, loaders.Files(loaders.Options{}, files...))
	return &shop{ix}, err
}

func (s *shop) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /search", s.search)
	mux.HandleFunc("PUT /products/{id}/price", s.setPrice)
	return mux
}

func (s *shop) search(w http.ResponseWriter, r *http.Request) {
	form := r.URL.Query()
	result, err := s.ix.Search(r.Context(), zonal.Request{
		Text:   form.Get("q"),
		Query:  query.And(query.Equal("in_stock", true), atMost(form.Get("max"))),
		Select: map[string][]string{"brand": form["brand"]},
		Facets: []string{"brand"},
		Limit:  5,
		After:  form.Get("after"),
	})
	if err != nil {
		fail(w, err)
		return
	}
	products, err := zonal.Decode[Product](result.Hits)
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(Page{result.Total, products, result.Facets["brand"], result.DidYouMean, result.Next}); err != nil {
		log.Print(err)
	}
}

func atMost(price string) query.Query {
	if price == "" {
		return query.Query{} // no condition
	}
	return query.AtMost("price", price)
}

func (s *shop) setPrice(w http.ResponseWriter, r *http.Request) {
	var price float64
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 100)).Decode(&price); err != nil {
		http.Error(w, "the body must be a number", http.StatusBadRequest)
		return
	}
	if err := s.ix.Patch(r.Context(), map[string]any{"id": r.PathValue("id"), "price": price}); err != nil {
		fail(w, err)
	}
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if _, isMistake := errors.AsType[*query.Error](err); isMistake {
		status = http.StatusBadRequest
	} else if errors.Is(err, zonal.ErrNotFound) {
		status = http.StatusNotFound
	}
	http.Error(w, err.Error(), status)
}
