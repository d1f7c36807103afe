package zonal_test

import (
	"context"
	"fmt"
	"log"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/zones"
)

func ExampleIndex_Load_files() {
	ctx, ix := context.Background(), zonal.InMemory()
	report, err := ix.Load(ctx, loaders.Files(loaders.Options{}, "testdata/books.jsonl", "testdata/shop.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Added, "added")
	// Output: 90 added
}

func ExampleIndex_LoadWith_schema() {
	ctx, ix := context.Background(), zonal.InMemory()
	schema := &zonal.Schema{Fields: map[string]zones.Field{
		"title": {Type: zones.Text, Weight: new(3.0)},
		"price": {Type: zones.Number},
	}}
	feed := loaders.Files(loaders.Options{}, "testdata/shop.jsonl")
	report, err := ix.LoadWith(ctx, feed, zonal.LoadOptions{Schema: schema})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Added, "added")
	// Output: 60 added
}
