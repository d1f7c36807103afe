package zonal_test

import (
	"context"
	"fmt"
	"log"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/query"
)

func ExampleIndex_Apply() {
	ctx, ix := context.Background(), zonal.InMemory()
	batch := new(zonal.Batch).
		Put(`{"id": "lamp", "price": 30, "stock": 4}`, `{"id": "desk", "price": 200, "stock": 1}`).
		Patch(`{"id": "desk", "stock": 0}`).
		DeleteWhere(query.Equal("stock", 0))
	report, err := ix.Apply(ctx, batch)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Added, "added,", report.Patched, "patched,", report.Deleted, "deleted")
	// Output: 2 added, 1 patched, 1 deleted
}
