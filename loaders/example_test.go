package loaders_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/zonalsearch/zonal/loaders"
)

func ExampleRead() {
	file := strings.NewReader("id;title;tags\n1;Desk lamp;[\"sale\"]\n2;Oak desk;\n")
	for rec, err := range loaders.Read(file, loaders.Options{Name: "shop.csv"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %s\n", rec.At, rec.JSON)
	}
	// Output:
	// shop.csv:2 {"id":"1","title":"Desk lamp","tags":["sale"]}
	// shop.csv:3 {"id":"2","title":"Oak desk"}
}

func ExampleRead_groupRows() {
	file := strings.NewReader("Handle,Title,Size\ntee,Cotton tee,S\ntee,,M\nhat,Wool hat,L\n")
	for rec, err := range loaders.Read(file, loaders.Options{GroupRows: "Handle"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %s\n", rec.ID, rec.JSON)
	}
	// Output:
	// tee {"Handle":"tee","Title":"Cotton tee","variants":[{"Size":"S"},{"Size":"M"}]}
	// hat {"Handle":"hat","Title":"Wool hat","variants":[{"Size":"L"}]}
}

func ExampleValues() {
	type book struct {
		ID    int    `json:"id"`
		Title string `json:"title"`
	}
	for rec, err := range loaders.Values(book{1, "Index Compression"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s\n", rec.At, rec.JSON)
	}
	// Output: record 1: {"id":1,"title":"Index Compression"}
}
