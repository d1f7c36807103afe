package query_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
	"github.com/zonalsearch/zonal/query"
	"github.com/zonalsearch/zonal/zones"
)

const smallCatalogRecords = `
{"id":"1","title":"Red running shoes","about":"Light shoes for a road run","brand":"Stride","color":"Red","price":59.5,"added":"2024-03-01T10:30:00Z","sale":true,"Sale price":49,"stock":4,"code":"12","store":{"lat":48.1,"lon":11.6},"path":"Sport > Shoes","image":"a.png","variants":[{"color":"red","size":"M"},{"color":"blue","size":"L"}]}
{"id":"2","title":"Red leather walking shoes","about":"Shoes, red","brand":"Stride Pro","color":"red","price":120,"added":"2024-03-02","sale":false,"stock":0,"code":"7","store":{"lat":52.5,"lon":13.4},"path":"Sport > Shoes","variants":[{"color":"red","size":"L"},{}]}
{"id":"3","title":"USB-C headphones","about":"Wired headphones AND a case","brand":"Echo","color":["Blue","Dark Blue"],"price":19,"added":"2023-12-31","stock":"N/A","code":"B7","path":"Audio"}
{"id":"4","title":["Blue hat","Red scarf"],"brand":"Echo","color":"Red","price":-5,"stock":12,"code":"K9","variants":{"color":"green"}}
{"id":"a","title":"東京 city map","about":"A laptop bag holds it","price":[2,300],"stock":1,"code":"X","2x":3}
{"id":"A","title":"Head torch","brand":"Lumen","price":9007199254740993,"stock":7,"code":"Y"}
`

// smallCatalog has a field of every kind, declared and inferred. No test changes it.
var smallCatalog = sync.OnceValues(func() (*zonal.Index, error) {
	ix := zonal.InMemory()
	_, err := ix.LoadWith(context.Background(), loaders.JSONLines(strings.NewReader(smallCatalogRecords)), zonal.LoadOptions{
		Schema: &zones.Schema{Fields: map[string]zones.Field{
			"title": {Type: zones.Text}, "about": {Type: zones.Text}, "color": {Type: zones.Keyword}, "path": {Type: zones.Keyword},
			"price": {Type: zones.Number}, "added": {Type: zones.Date}, "image": {Type: zones.Stored},
		}},
	})
	return ix, err
})

func searchSmallCatalog(t testing.TB, r query.Request) (*query.Result, error) {
	ix, err := smallCatalog()
	if err != nil {
		t.Fatal(err)
	}
	return ix.Search(t.Context(), r)
}

func joinedIDs(result *query.Result) string {
	var ids []string
	for _, hit := range result.Hits {
		ids = append(ids, hit.ID)
	}
	return strings.Join(ids, " ")
}
