package zonal_test

import (
	"context"
	"fmt"
	"log"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
)

func ExampleIndex_Apply() {
	ctx, ix := context.Background(), zonal.InMemory()
	if _, err := ix.Load(ctx, loaders.Files(loaders.Options{}, "testdata/shop.jsonl")); err != nil {
		log.Fatal(err)
	}
	var batch zonal.Batch
	batch.Put(map[string]any{"id": "p61", "title": "Desk lamp", "price": 25})
	batch.Patch(`{"id": "p01", "price": 199}`)
	batch.DeleteWhere(query.Equal("id", "p02", "p03"))
	report, err := ix.Apply(ctx, &batch)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Added, "added,", report.Patched, "patched,", report.Deleted, "deleted")
	// Output: 1 added, 1 patched, 2 deleted
}
