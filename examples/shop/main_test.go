package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAShopperFiltersPagesAndSeesANewPrice(t *testing.T) {
	s, err := newShop(t.Context(), "../../testdata/shop.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	send := func(method, target, body string, wantStatus int) (page Page) {
		t.Helper()
		w := httptest.NewRecorder()
		if s.routes().ServeHTTP(w, httptest.NewRequest(method, target, strings.NewReader(body))); w.Code != wantStatus {
			t.Fatalf("%s %s: %d %s, want %d", method, target, w.Code, w.Body, wantStatus)
		}
		if method == http.MethodGet && wantStatus == http.StatusOK {
			if err := json.Unmarshal(w.Body.Bytes(), &page); err != nil {
				t.Fatal(err)
			}
		}
		return page
	}

	const cheap = "/search?q=wireless+headphones&brand=sonvale&max=100"
	if page := send("GET", cheap, "", http.StatusOK); page.Total != 0 {
		t.Errorf("before the sale: %+v", page.Products)
	}
	send("PUT", "/products/p02/price", "99.5", http.StatusOK)
	want := []Product{{"p02", "Sonvale SV-700 Wireless Noise-Cancelling Headphones", "Sonvale", 99.5}}
	if diff := cmp.Diff(want, send("GET", cheap, "", http.StatusOK).Products); diff != "" {
		t.Errorf("after the sale:\n%s", diff)
	}

	seen := map[string]bool{}
	first := send("GET", "/search", "", http.StatusOK)
	for page := first; ; page = send("GET", "/search?after="+page.Next, "", http.StatusOK) {
		for _, p := range page.Products {
			seen[p.ID] = true
		}
		if page.Next == "" {
			break
		}
	}
	counted := 0
	for _, brand := range first.Brands {
		counted += brand.Count
	}
	if len(seen) != first.Total || counted != first.Total || first.Total <= 5 {
		t.Errorf("paged through %d products and counted %d by brand, of %d", len(seen), counted, first.Total)
	}

	send("PUT", "/products/none/price", "1", http.StatusNotFound)
	send("GET", "/search?max=cheap", "", http.StatusBadRequest)
}
