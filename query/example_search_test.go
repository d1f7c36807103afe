package query_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/query"
)

func shoeShop() *zonal.Index {
	ix := zonal.InMemory()
	err := ix.Put(context.Background(),
		`{"id": "1", "title": "Trail shoes", "brand": "Stride", "price": 80, "sold": 10}`,
		`{"id": "2", "title": "Road shoes", "brand": "Stride", "price": 120, "sold": 900}`,
		`{"id": "3", "title": "Canvas shoes", "brand": "Harbor", "price": 35, "sold": 200}`,
		`{"id": "4", "title": "Wool socks", "brand": "Harbor", "price": 9, "sold": 40}`)
	if err != nil {
		log.Fatal(err)
	}
	return ix
}

func ExampleParse() {
	_, err := query.Parse("title:(shoes OR boots price:<100")
	if mistake, ok := errors.AsType[*query.Error](err); ok {
		fmt.Println(mistake.Position, mistake.Cause)
	}
	// Output: 7 this "(" is never closed
}

func ExampleAnd() {
	typed := "shoes OR *" // nothing in it is syntax
	q := query.And(
		query.In("title", query.Words(typed)),
		query.Equal("brand", "Stride", "Harbor"),
		query.Below("price", 100),
	)
	fmt.Println(q)
	// Output: title:(shoes \OR \*) AND brand:(=Stride OR =Harbor) AND price:<100
}

func ExampleFacet() {
	ctx, ix := context.Background(), shoeShop()
	page, err := ix.Search(ctx, query.Request{
		Query:        query.Words("shoes"),
		Select:       map[string][]string{"brand": {"stride"}},
		Facets:       []string{"brand", "price"},
		FacetOptions: map[string]query.Facet{"price": {Ranges: []string{"..100", "100.."}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range append(page.Facets["brand"], page.Facets["price"]...) {
		fmt.Println(v.Value, v.Count, v.Selected)
	}
	// Output:
	// Stride 2 true
	// Harbor 1 false
	// ..100 1 false
	// 100.. 1 false
}

func ExampleRequest_cursor() {
	ctx, ix := context.Background(), shoeShop()
	request := query.Request{Sort: []query.Sort{{Field: "price"}}, Limit: 3}
	for {
		page, err := ix.Search(ctx, request)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(page.Hits), "of", page.Total)
		if request.After = page.Next; page.Next == "" {
			break
		}
	}
	// Output:
	// 3 of 4
	// 1 of 4
}

func ExampleSignal() {
	ctx, ix := context.Background(), shoeShop()
	page, err := ix.Search(ctx, query.Request{
		Query:   query.Words("shoes"),
		Signals: []query.Signal{{Field: "sold"}},
		Pin:     []string{"1"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range page.Hits {
		fmt.Println(hit.ID, hit.Pinned)
	}
	// Output:
	// 1 true
	// 2 false
	// 3 false
}
