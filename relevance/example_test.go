package relevance_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/relevance"
)

func Example() {
	ctx, ix := context.Background(), zonal.InMemory()
	defer func() { _ = ix.Close() }()
	if err := ix.Put(ctx, `{"id":"a","title":"Kettle"}`, `{"id":"b","title":"Steel kettle with a whistle"}`); err != nil {
		panic(err)
	}
	queries, _ := relevance.ReadQueries(strings.NewReader("1\tkettle\n2\twhistle\n"), "queries.tsv")
	judgements, _ := relevance.ReadJudgements(strings.NewReader("1 0 b 1\n2 0 b 1\n"), "qrels.tsv")

	report, err := relevance.Evaluate(ctx, ix, queries, judgements, relevance.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Printf("nDCG@10 %.3f, worst for %q\n", report.NDCG, report.Worst(1)[0].Text)
	// Output: nDCG@10 0.815, worst for "kettle"
}
