package zonal_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/query"
)

func TestAFieldWithNoValueYetCanBeNamed(t *testing.T) {
	x := newInferenceTrial(t, 0, nil, `{"id":"1","title":"lamp","sale":null,"tags":[],"note":"","box":null}`)
	page, err := x.Search(t.Context(), zonal.Request{Facets: []string{"tags"}, Sort: []query.Sort{{Field: "sale"}}})
	if err != nil || page.Total != 1 || len(page.Facets["tags"]) != 0 {
		t.Fatalf("got %+v, %v", page, err)
	}
	totals := func() (got []int) {
		for _, q := range []string{"sale:<20", "tags:new", "note:*", "NOT sale:*", "box:*", "box:red"} {
			got = append(got, x.search(q).Total)
		}
		return got
	}
	if diff := cmp.Diff([]int{0, 0, 0, 1, 0, 0}, totals()); diff != "" {
		t.Error(diff)
	}
	if err := x.Put(t.Context(), `{"id":"2","sale":15,"tags":["new"],"note":"x","box":{"color":"red"}}`); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]int{1, 1, 1, 1, 1, 1}, totals()); diff != "" {
		t.Error(diff)
	}
}
