package replica_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/internal/s3test"
	"github.com/zonalsearch/zonal/replica"
)

func Example() {
	ctx := context.Background()
	store := httptest.NewServer(new(s3test.Fake))
	defer store.Close()
	config := replica.Config{Endpoint: store.URL, Region: "us-east-1", AccessKey: "example", SecretKey: "example"}
	cache, err := os.MkdirTemp("", "replica")
	check(err)
	defer func() { check(os.RemoveAll(cache)) }()
	ix := zonal.InMemory()
	check(ix.Put(ctx, `{"id": "7", "title": "Red shoes"}`))

	remote, err := replica.NewRemote("s3://zonal/shop", config)
	check(err)

	// On the writer. Run, in place of Publish, goes on publishing.
	_, err = replica.NewPublisher(ix, remote, replica.PublishOptions{}).Publish(ctx)
	check(err)

	// On each replica.
	follower, err := replica.Follow(ctx, remote, cache, replica.FollowOptions{})
	check(err)
	result, err := follower.Index().Search(ctx, zonal.Request{Text: "shoe"})
	check(err)
	fmt.Println(result.Hits[0].ID)
	check(follower.Close())
	// Output: 7
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
