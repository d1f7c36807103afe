package zonal_test

import (
	"context"
	"fmt"
	"log"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/query"
)

func Example() {
	type Product struct {
		ID    string  `json:"id"`
		Title string  `json:"title"`
		Color string  `json:"color"`
		Price float64 `json:"price"`
	}
	ctx := context.Background()
	ix := zonal.InMemory() // or zonal.Open("catalog.zonal")
	err := ix.Put(ctx,
		Product{"1", "Wireless headphones", "Black", 149},
		Product{"2", "Wireless studio headphones", "White", 349},
		Product{"3", "Wired headphones", "Black", 19})
	if err != nil {
		log.Fatal(err)
	}

	page, err := ix.Search(ctx, zonal.Request{
		Text:   "wireless headphone",
		Query:  query.AtMost("price", 200),
		Facets: []string{"color"},
	})
	if err != nil {
		log.Fatal(err)
	}
	var best Product
	if err := page.Hits[0].Decode(&best); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Total, best.Title, page.Facets["color"][0].Value)
	// Output: 1 Wireless headphones Black
}
